resource "aws_kms_key" "main" {
  description             = "Data of ${local.name}"
  deletion_window_in_days = 7
  policy                  = data.aws_iam_policy_document.key.json
  tags                    = merge(local.tags, { Name = local.name })
}

data "aws_iam_policy_document" "key" {
  statement {
    sid       = "Administer"
    actions   = ["kms:*"]
    resources = ["*"]
    principals {
      type        = "AWS"
      identifiers = ["arn:${data.aws_partition.current.partition}:iam::123456789012:root"]
    }
  }
  statement {
    sid       = "UseFromTheNetwork"
    actions   = ["kms:Decrypt"]
    resources = ["*"]
    principals {
      type        = "AWS"
      identifiers = [aws_iam_user.deployer.arn]
    }
    condition {
      test     = "StringEquals"
      variable = "aws:SourceVpc"
      values   = [module.network.vpc_id]
    }
  }
}

resource "aws_kms_alias" "main" {
  name          = "alias/${local.name}"
  target_key_id = aws_kms_key.main.key_id
}

resource "aws_dynamodb_table" "orders" {
  name         = "${local.name}-orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "customer"
  range_key    = "placed"
  tags         = local.tags

  dynamic "attribute" {
    for_each = { customer = "S", placed = "N", status = "S" }
    content {
      name = attribute.key
      type = attribute.value
    }
  }

  global_secondary_index {
    name            = "by-status"
    hash_key        = "status"
    projection_type = "KEYS_ONLY"
  }

  lifecycle {
    prevent_destroy = true
  }
}

resource "random_password" "database" {
  length  = 24
  special = false
}

resource "aws_secretsmanager_secret" "database" {
  name                    = "${local.name}/database"
  kms_key_id              = aws_kms_key.main.arn
  recovery_window_in_days = 0
}

resource "aws_secretsmanager_secret_version" "database" {
  secret_id     = aws_secretsmanager_secret.database.id
  secret_string = jsonencode({ username = "app", password = random_password.database.result })
}

resource "aws_ssm_parameter" "database_password" {
  name  = "/${local.name}/database/password"
  type  = "SecureString"
  value = random_password.database.result
}

resource "aws_ssm_parameter" "database_url" {
  name  = "/${local.name}/database/url"
  type  = "SecureString"
  value = "postgres://app:${random_password.database.result}@db.internal/orders"
}

resource "aws_ssm_parameter" "payment_account" {
  name  = "/${local.name}/payment/account"
  type  = "SecureString"
  value = var.payment_account
}

resource "aws_ssm_parameter" "payment_settings" {
  name  = "/${local.name}/payment/settings"
  type  = "SecureString"
  value = var.payment_settings
}

resource "aws_ssm_parameter" "subnets" {
  name           = "/${local.name}/network/subnets"
  type           = "StringList"
  insecure_value = join(",", module.network.private_subnet_ids)
}

resource "aws_s3_object" "page" {
  provider = aws.north
  for_each = {
    "index.html" = "<h1>$${title} of \"the shop\"</h1>\n"
    "style.css"  = "h1 { color: teal }\n"
  }

  bucket       = module.bucket["assets"].id
  key          = "site/${each.key}"
  content      = each.value
  content_type = lookup({ html = "text/html", css = "text/css" }, element(split(".", each.key), 1), null)
}

# A zip archive of one empty file.
resource "aws_s3_object" "code" {
  provider = aws.north

  bucket         = module.bucket["assets"].id
  key            = "code/function.zip"
  content_base64 = "UEsDBBQAAAAAAAAAIQAAAAAAAAAAAAAAAAAEAAAAYS5weVBLAQIUAxQAAAAAAAAAIQAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAACAAQAAAABhLnB5UEsFBgAAAAABAAEAMgAAACIAAAAAAA=="
}
