variable "token" {
  default   = "planted-secret\n"
  sensitive = true
}

resource "random_password" "main" {
  length  = sensitive(24)
  special = false
  keepers = sensitive({ "planted-secret-key" = "$${planted-secret} <\"é\">\n" })
}

resource "random_pet" "main" {
  keepers = {
    password = random_password.main.result
    token    = var.token
  }
}

resource "random_id" "each" {
  for_each    = toset(["plain", "$${x}\" ::\n"])
  byte_length = 4
  prefix      = "${random_pet.main.id}-"
}

resource "random_uuid" "text" {
  keepers = jsondecode(file("texts.json"))
}

resource "tls_private_key" "main" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P256"
}

resource "tls_self_signed_cert" "main" {
  private_key_pem       = tls_private_key.main.private_key_pem
  validity_period_hours = 240
  allowed_uses          = ["server_auth"]
  subject { common_name = random_pet.main.id }
}

data "tls_public_key" "main" {
  private_key_pem = tls_private_key.main.private_key_pem
}

resource "terraform_data" "marker" {}

output "pet" {
  value = random_pet.main.id
}
