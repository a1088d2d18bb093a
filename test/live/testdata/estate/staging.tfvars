environment      = "staging"
log_retention    = 7
payment_account  = "98765432109876543211"
payment_settings = "{\"token\": \"planted-secret-two\", \"retries\": 1}"
