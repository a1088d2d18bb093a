variable "name" { type = string }
variable "vpc_id" { type = string }
variable "subnet_ids" { type = list(string) }
variable "tags" { default = {} }

module "role" {
  source = "../role"

  name    = "${var.name}-cluster"
  service = "eks"
}

resource "aws_security_group" "nodes" {
  name   = "${var.name}-nodes"
  vpc_id = var.vpc_id
  tags   = { Name = "${var.name}-nodes" }
}

# Its rules are inline.
resource "aws_security_group" "control" {
  name   = "${var.name}-control"
  vpc_id = var.vpc_id
  tags   = { Name = "${var.name}-control" }

  dynamic "ingress" {
    for_each = [443, 10250]
    iterator = port
    content {
      protocol        = "tcp"
      from_port       = port.value
      to_port         = port.value
      security_groups = [aws_security_group.nodes.id]
    }
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["10.0.0.0/8"]
  }
}

resource "aws_eks_cluster" "this" {
  name     = var.name
  version  = "1.31"
  role_arn = module.role.arn
  tags     = var.tags

  vpc_config {
    subnet_ids         = slice(var.subnet_ids, 0, 2)
    security_group_ids = [aws_security_group.control.id]
  }
}

resource "aws_ecs_cluster" "this" {
  name = var.name

  setting {
    name  = "containerInsights"
    value = "enabled"
  }
}
