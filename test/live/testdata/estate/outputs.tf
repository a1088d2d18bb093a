output "vpc_id" {
  value = module.network.vpc_id
}

output "private_subnet_ids" {
  value = module.network.private_subnet_ids
}

output "assets_url" {
  value = "s3://${module.bucket["assets"].id}/site"
}

output "database_password" {
  value     = random_password.database.result
  sensitive = true
}
