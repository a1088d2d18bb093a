# One object of each type that the import test brings in.

provider "aws" {
  region = "eu-west-1"

  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

locals {
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "arn:aws:s3:::home/$${aws:username}/*" }]
  })
}

resource "aws_vpc" "it" {
  cidr_block           = "10.1.0.0/16"
  enable_dns_support   = true
  enable_dns_hostnames = true
  tags                 = { Name = "main" }
}

resource "aws_subnet" "it" {
  vpc_id                  = aws_vpc.it.id
  cidr_block              = "10.1.1.0/24"
  map_public_ip_on_launch = false
}

resource "aws_internet_gateway" "it" {
  vpc_id = aws_vpc.it.id
}

resource "aws_route_table" "it" {
  vpc_id = aws_vpc.it.id
}

resource "aws_route" "it" {
  route_table_id         = aws_route_table.it.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.it.id
}

resource "aws_security_group" "it" {
  name   = "web"
  vpc_id = aws_vpc.it.id
}

resource "aws_vpc_security_group_ingress_rule" "it" {
  security_group_id = aws_security_group.it.id
  ip_protocol       = "tcp"
  from_port         = 0
  to_port           = 22
  cidr_ipv4         = "10.1.7.0/24"
}

resource "aws_network_acl" "it" {
  vpc_id = aws_vpc.it.id
}

resource "aws_eip" "it" {
  domain = "vpc"
}

resource "aws_launch_template" "it" {
  name          = "web"
  instance_type = "t3.micro"
  block_device_mappings {
    device_name = "/dev/sda1"
    ebs { volume_size = 20 }
  }
}

resource "aws_lb_target_group" "it" {
  name     = "web"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.it.id
}

resource "aws_iam_role" "it" {
  name                 = "imported"
  max_session_duration = 7200
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "states.amazonaws.com" } }]
  })
}

resource "aws_iam_policy" "it" {
  name   = "imported"
  path   = "/team/"
  policy = local.policy
}

resource "aws_iam_role_policy" "it" {
  name   = "inline"
  role   = aws_iam_role.it.name
  policy = local.policy
}

resource "aws_iam_user" "it" {
  name = "imported"
}

resource "aws_iam_group" "it" {
  name = "imported"
}

resource "aws_iam_instance_profile" "it" {
  name = "imported"
  role = aws_iam_role.it.name
}

resource "aws_s3_bucket" "it" {
  bucket = "imported"
}

resource "aws_s3_bucket_cors_configuration" "it" {
  bucket = aws_s3_bucket.it.id
  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
  cors_rule {
    allowed_methods = ["PUT", "POST"]
    allowed_origins = ["https://example.com"]
    allowed_headers = ["*"]
    max_age_seconds = 3000
  }
}

resource "aws_s3_bucket_public_access_block" "it" {
  bucket            = aws_s3_bucket.it.id
  block_public_acls = true
}

resource "aws_dynamodb_table" "it" {
  name         = "imported"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "customer"
  range_key    = "placed"
  attribute {
    name = "customer"
    type = "S"
  }
  attribute {
    name = "placed"
    type = "N"
  }
  global_secondary_index {
    name            = "by-time"
    hash_key        = "placed"
    projection_type = "ALL"
  }
}

resource "aws_ssm_parameter" "it" {
  name  = "/imported"
  type  = "SecureString"
  value = "planted-secret"
}

resource "aws_sns_topic" "it" {
  name = "imported"
}

resource "aws_cloudwatch_log_group" "it" {
  name              = "imported"
  retention_in_days = 7
}

resource "aws_cloudwatch_event_rule" "it" {
  name                = "imported"
  schedule_expression = "rate(5 minutes)"
}

resource "aws_ecr_repository" "it" {
  name = "imported"
  image_scanning_configuration { scan_on_push = true }
}

resource "aws_ecs_cluster" "it" {
  name = "imported"
}

resource "aws_kms_key" "it" {
  description = "imported"
}

resource "aws_secretsmanager_secret" "it" {
  name = "imported"
}

resource "aws_instance" "it" {
  ami           = "ami-12345678"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.it.id
}

resource "aws_ebs_volume" "it" {
  availability_zone = "eu-west-1a"
  size              = 8
}
