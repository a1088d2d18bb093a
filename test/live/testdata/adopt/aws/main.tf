provider "aws" {
  region = "eu-central-1"

  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

provider "aws" {
  alias  = "north"
  region = "eu-north-1"

  skip_credentials_validation = true
  skip_requesting_account_id  = true
}

module "net" {
  source = "./net"
}

resource "aws_ssm_parameter" "stage" {
  for_each = toset(["dev", "prod"])
  name     = "/${each.key}/token"
  type     = "SecureString"
  value    = "planted-secret-${each.key}"
  tags     = { stage = "first" }

  depends_on = [module.net]
}

resource "aws_cloudwatch_log_group" "north" {
  provider = aws.north
  name     = "/north/${module.net.vpc}"
}
