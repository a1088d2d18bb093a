variable "name" { type = string }
variable "cidr" { type = string }
variable "azs" { type = list(string) }
variable "public_subnets" { default = [] }
variable "private_subnets" { default = [] }
variable "log_retention" { type = number }
variable "create" { default = true }
variable "tags" { default = {} }
