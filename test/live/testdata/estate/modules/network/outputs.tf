output "vpc_id" {
  value = try(aws_vpc.this[0].id, null)
}

output "vpc_cidr" {
  value = try(aws_vpc.this[0].cidr_block, null)
}

output "private_subnet_ids" {
  value = aws_subnet.private[*].id
}
