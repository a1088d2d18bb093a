# A small company's infrastructure, written the way that public modules are. The adopt tests move it to Pulumi.
# The workspace "default" is production, and "staging" takes staging.tfvars.

locals {
  name = "${var.project}-${var.environment}"
  tags = merge({ Environment = var.environment }, var.extra_tags)

  buckets = {
    assets = {
      versioning = true
      cors_rules = [
        { methods = ["GET"], origins = ["*"] },
        { methods = ["PUT", "POST"], origins = ["https://example.com"], headers = ["*"], max_age = 3000 },
      ]
    }
    logs = {
      lifecycle_rules = [{ id = "expire", prefix = "access/", expiration = { days = 30 } }]
    }
  }
}

data "aws_partition" "current" {}

module "network" {
  source = "./modules/network"

  name            = local.name
  cidr            = "10.20.0.0/16"
  azs             = ["eu-central-1a", "eu-central-1b"]
  public_subnets  = ["10.20.0.0/24", "10.20.1.0/24"]
  private_subnets = [for i in range(3) : cidrsubnet("10.20.0.0/16", 8, 10 + i)]
  log_retention   = var.log_retention
  tags            = local.tags
}

module "bucket" {
  source    = "./modules/bucket"
  for_each  = local.buckets
  providers = { aws = aws.north }

  name            = "${local.name}-${each.key}"
  versioning      = try(each.value.versioning, false)
  cors_rules      = lookup(each.value, "cors_rules", [])
  lifecycle_rules = try(each.value.lifecycle_rules, [])
  kms_key_arn     = each.key == "assets" ? aws_kms_key.main.arn : null
}

module "backup" {
  source    = "./modules/bucket"
  providers = { aws = aws.north }

  name = "${local.name}-backup"
}

module "service" {
  source = "./modules/service"
  for_each = {
    web    = { port = 8080, public = true }
    worker = { port = 9090 }
  }

  name          = "${local.name}-${each.key}"
  port          = each.value.port
  public        = try(each.value.public, false)
  vpc_id        = module.network.vpc_id
  vpc_cidr      = module.network.vpc_cidr
  bucket_arns   = [for bucket in module.bucket : bucket.arn]
  secret_arn    = aws_secretsmanager_secret.database.arn
  log_retention = var.log_retention
  tags          = local.tags
}

module "resize" {
  source = "./modules/function"

  name = "${local.name}-resize"
  code = aws_s3_object.code
  environment = {
    TABLE = aws_dynamodb_table.orders.name
    TOPIC = aws_sns_topic.alerts.arn
  }
  statements = [
    { actions = ["dynamodb:Query"], resources = ["${aws_dynamodb_table.orders.arn}/index/*"] },
    { actions = ["kms:Decrypt"], resources = [aws_kms_key.main.arn] },
  ]
  tags = local.tags
}

module "api" {
  source = "./modules/api"

  name             = local.name
  function_uri     = module.resize.invoke_arn
  required_headers = var.required_headers
}

module "cluster" {
  source = "./modules/cluster"
  count  = var.create_cluster ? 1 : 0

  name       = local.name
  vpc_id     = module.network.vpc_id
  subnet_ids = module.network.private_subnet_ids
  tags       = local.tags
}

module "unused" {
  source = "./modules/role"
  count  = 0

  name    = "${local.name}-unused"
  service = "ec2"
}
