variable "prefix" { default = "1.30" }
variable "copies" { default = 1 }

resource "random_pet" "main" {
  count  = var.copies
  prefix = var.prefix
  keepers = {
    first  = sensitive("planted-secret-one")
    second = sensitive("planted-secret-two")
  }
  lifecycle { prevent_destroy = true }
}

output "pet" { value = random_pet.main[0].id }
