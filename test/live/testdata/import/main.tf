# One object of each type that the import test brings in.

provider "aws" {
  region = "eu-west-1"

  skip_credentials_validation = true
  skip_requesting_account_id  = true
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

resource "aws_iam_user" "it" {
  name = "imported"
}

resource "aws_s3_bucket" "it" {
  bucket = "imported"
}

resource "aws_ssm_parameter" "it" {
  name  = "/imported"
  type  = "SecureString"
  value = "planted-secret"
}

resource "aws_cloudwatch_log_group" "it" {
  name              = "imported"
  retention_in_days = 7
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
