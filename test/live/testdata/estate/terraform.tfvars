environment      = "production"
payment_account  = "12345678901234567891"
payment_settings = "{\"token\": \"planted-secret-one\", \"retries\": 3}"
required_headers = { "method.request.header.planted-secret-header" = true }
