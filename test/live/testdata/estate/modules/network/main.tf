locals {
  vpc_id        = try(aws_vpc.this[0].id, "")
  create_public = var.create && length(var.public_subnets) > 0
}

resource "aws_vpc" "this" {
  count = var.create ? 1 : 0

  cidr_block           = var.cidr
  enable_dns_hostnames = true
  tags                 = merge({ Name = var.name }, var.tags)
}

resource "aws_subnet" "public" {
  count = local.create_public ? length(var.public_subnets) : 0

  vpc_id            = local.vpc_id
  cidr_block        = element(concat(var.public_subnets, [""]), count.index)
  availability_zone = element(var.azs, count.index)
  tags              = merge({ Name = format("%s-public-%d", var.name, count.index) }, var.tags)
}

resource "aws_subnet" "private" {
  count = length(var.private_subnets)

  vpc_id            = local.vpc_id
  cidr_block        = var.private_subnets[count.index]
  availability_zone = length(regexall("^[a-z]{2}-", element(var.azs, count.index))) > 0 ? element(var.azs, count.index) : null
  tags              = merge({ Name = "${var.name}-private-${count.index}" }, var.tags)
}

resource "aws_internet_gateway" "this" {
  count = local.create_public ? 1 : 0

  vpc_id = local.vpc_id
  tags   = merge({ Name = var.name }, var.tags)
}

resource "aws_eip" "egress" {
  domain = "vpc"
  tags   = merge({ Name = "${var.name}-egress" }, var.tags)

  depends_on = [aws_internet_gateway.this]
}

# The VPC has this id in two attributes: main_route_table_id is the other.
resource "aws_default_route_table" "this" {
  default_route_table_id = aws_vpc.this[0].default_route_table_id
  tags                   = merge({ Name = "${var.name}-default" }, var.tags)

  route {
    cidr_block = "192.0.2.0/24"
    gateway_id = aws_internet_gateway.this[0].id
  }
}

# Its routes are resources of their own.
resource "aws_route_table" "public" {
  count = local.create_public ? 1 : 0

  vpc_id = local.vpc_id
  tags   = merge({ Name = "${var.name}-public" }, var.tags)
}

resource "aws_route" "internet" {
  count = local.create_public ? 1 : 0

  route_table_id         = aws_route_table.public[0].id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = aws_internet_gateway.this[0].id

  timeouts {
    create = "5m"
  }
}

resource "aws_route_table" "private" {
  count = length(var.azs)

  vpc_id = local.vpc_id
  tags   = merge({ Name = "${var.name}-private-${count.index}" }, var.tags)
}

resource "aws_route_table_association" "public" {
  count = length(aws_subnet.public)

  subnet_id      = element(aws_subnet.public[*].id, count.index)
  route_table_id = aws_route_table.public[0].id
}

resource "aws_route_table_association" "private" {
  count = length(var.private_subnets)

  subnet_id      = element(aws_subnet.private[*].id, count.index)
  route_table_id = element(aws_route_table.private[*].id, count.index)
}

# Subnets join the default list by themselves.
resource "aws_default_network_acl" "this" {
  default_network_acl_id = aws_vpc.this[0].default_network_acl_id
  subnet_ids             = null
  tags                   = merge({ Name = "${var.name}-default" }, var.tags)

  dynamic "ingress" {
    for_each = [{ rule_no = 100, cidr_block = var.cidr }, { rule_no = 110, port = 443, protocol = "tcp" }]
    content {
      action     = "allow"
      rule_no    = ingress.value.rule_no
      cidr_block = lookup(ingress.value, "cidr_block", "0.0.0.0/0")
      protocol   = lookup(ingress.value, "protocol", "-1")
      from_port  = lookup(ingress.value, "port", 0)
      to_port    = lookup(ingress.value, "port", 0)
    }
  }

  lifecycle {
    ignore_changes = [subnet_ids]
  }
}

resource "aws_network_acl" "quarantine" {
  vpc_id = local.vpc_id
  tags   = merge({ Name = "${var.name}-quarantine" }, var.tags)
}

resource "aws_network_acl_rule" "quarantine" {
  network_acl_id = aws_network_acl.quarantine.id
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "tcp"
  cidr_block     = var.cidr
  from_port      = 22
  to_port        = 22
}

resource "aws_default_security_group" "this" {
  vpc_id = aws_vpc.this[0].id
  tags   = merge({ Name = "${var.name}-default" }, var.tags)
}

resource "aws_cloudwatch_log_group" "flow" {
  name              = "/${var.name}/flow/${local.vpc_id}"
  retention_in_days = var.log_retention
}
