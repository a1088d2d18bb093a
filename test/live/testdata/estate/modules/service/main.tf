variable "name" { type = string }
variable "port" { type = number }
variable "public" { type = bool }
variable "vpc_id" { type = string }
variable "vpc_cidr" { type = string }
variable "bucket_arns" { type = list(string) }
variable "secret_arn" { type = string }
variable "log_retention" { type = number }
variable "tags" { default = {} }

module "firewall" {
  source = "../security_group"

  name   = var.name
  vpc_id = var.vpc_id
  tags   = var.tags
  ingress = merge(
    { inside = { from = 0, port = var.port, cidr = var.vpc_cidr } },
    var.public ? { outside = { from = 443, port = 443, cidr = "0.0.0.0/0" } } : {},
  )
}

module "role" {
  source = "../role"

  name    = var.name
  service = "ec2"
  tags    = var.tags
  statements = [
    { actions = ["s3:GetObject"], resources = formatlist("%s/*", var.bucket_arns) },
    { actions = ["secretsmanager:GetSecretValue"], resources = [var.secret_arn] },
  ]
}

resource "aws_iam_instance_profile" "this" {
  name = var.name
  role = module.role.name
}

resource "aws_launch_template" "this" {
  name                   = var.name
  instance_type          = "t3.micro"
  vpc_security_group_ids = compact([module.firewall.id])
  user_data              = base64encode("#!/bin/sh\nserve --port ${var.port}\n")

  iam_instance_profile {
    arn = aws_iam_instance_profile.this.arn
  }

  metadata_options {
    http_endpoint               = "enabled"
    http_tokens                 = "required"
    http_put_response_hop_limit = 2
  }

  block_device_mappings {
    device_name = "/dev/sda1"
    ebs {
      volume_size = 20
      encrypted   = true
    }
  }

  # Moto reports the template's own tags among those for its instances.
  lifecycle {
    ignore_changes = [tag_specifications]
  }
}

resource "aws_lb_target_group" "this" {
  count = var.public ? 1 : 0

  name     = var.name
  port     = var.port
  protocol = "HTTP"
  vpc_id   = var.vpc_id

  health_check {
    path     = "/healthy"
    interval = 15
    timeout  = 4
  }
}

resource "aws_ecr_repository" "this" {
  name                 = var.name
  image_tag_mutability = "IMMUTABLE"

  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_ecr_lifecycle_policy" "this" {
  repository = aws_ecr_repository.this.name
  policy = jsonencode({
    rules = [{
      rulePriority = 1
      selection    = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = 30 }
      action       = { type = "expire" }
    }]
  })
}

resource "aws_cloudwatch_log_group" "this" {
  name              = "/service/${var.name}"
  retention_in_days = var.log_retention
  tags              = var.tags
}

resource "aws_ecs_task_definition" "this" {
  family = var.name
  container_definitions = jsonencode([{
    name         = "main"
    image        = "${aws_ecr_repository.this.repository_url}:1.0"
    memory       = 256
    essential    = true
    portMappings = [{ containerPort = var.port }]
    secrets      = [{ name = "DATABASE", valueFrom = var.secret_arn }]
  }])
}

output "repository_arn" {
  value = aws_ecr_repository.this.arn
}
