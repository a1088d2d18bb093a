# Resources as Pulumi's official plugins store them. A program gives the inputs that __defaults does not list.
# {secret: VALUE} is a secret, and the test fills in $KEY and its $DIGEST.
random:
  pet: # Plugin Framework, before the raw-state delta
    type: random:index/randomPet:RandomPet
    id: calm-heron
    inputs: {keepers: {round: "1"}}
    outputs: {id: calm-heron, keepers: {round: "1"}, length: 2, separator: "-"}
  shuffle: # with the delta
    type: random:index/randomShuffle:RandomShuffle
    id: "-"
    inputs: {inputs: [a, b]}
    outputs:
      id: "-"
      inputs: [a, b]
      results: [b, a]
      __pulumi_raw_state_delta:
        obj:
          renamed: {inputs: input, results: result}
          ps:
            inputs: {arr: {}}
            results: {arr: {}}
            keepers: &null {secret: {replace: {raw: null}}}
            resultCount: *null
            seed: *null
  bytes:
    type: random:index/randomBytes:RandomBytes
    id: AQID
    inputs: {length: 3}
    outputs:
      length: 3
      base64: {secret: AQID}
      hex: {secret: "010203"}
      __pulumi_raw_state_delta: {obj: {ps: {keepers: *null}}}
  password: # SDKv2, with explicit nulls and flat __meta
    type: random:index/randomPassword:RandomPassword
    id: none
    inputs: &oldInputs
      __defaults: [lower, minLower, minNumeric, minSpecial, minUpper, number, special, upper]
      <<: &settings {length: 8, lower: true, minLower: 0, minNumeric: 0, minSpecial: 0, minUpper: 0, number: true, special: true, upper: true}
    outputs:
      <<: *settings
      __meta: '{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":600000000000},"schema_version":"1"}'
      id: none
      keepers: null
      overrideSpecial: null
      bcryptHash: {secret: the hash}
      result: {secret: "pA5s!w0r"}
  word: # SDKv2, from before the version was stored
    type: random:index/randomString:RandomString
    id: "aB3$eF6h"
    inputs: *oldInputs
    outputs: {<<: *settings, id: "aB3$eF6h", result: "aB3$eF6h", keepers: null, overrideSpecial: null}

tls:
  key:
    type: tls:index/privateKey:PrivateKey
    id: 0d84055e
    inputs: {algorithm: ECDSA}
    outputs:
      __meta: '{"schema_version":"1"}'
      id: 0d84055e
      algorithm: ECDSA
      ecdsaCurve: P224
      rsaBits: 2048
      privateKeyPem: {secret: $KEY}
      privateKeyPemPkcs8: {secret: $KEY}
      privateKeyOpenssh: {secret: ""}
      publicKeyPem: the public key
      publicKeyOpenssh: ""
      publicKeyFingerprintMd5: ""
      publicKeyFingerprintSha256: ""
  cert:
    type: tls:index/selfSignedCert:SelfSignedCert
    id: "2399"
    inputs: &certInputs {privateKeyPem: {secret: $KEY}, allowedUses: [server_auth], validityPeriodHours: 876000, subject: {commonName: shop.example}}
    outputs:
      <<: [*certInputs, &made {
        id: "2399", certPem: the certificate, keyAlgorithm: ECDSA, earlyRenewalHours: 0, readyForRenewal: false,
        validityStartTime: "2020-01-01T00:00:00Z", validityEndTime: "2119-12-08T00:00:00Z"}]
      isCaCertificate: false
      setAuthorityKeyId: false
      setSubjectKeyId: false
      maxPathLength: -1
      __pulumi_raw_state_delta:
        obj:
          ps:
            allowedUses: {arr: {}}
            dnsNames: *null
            ipAddresses: *null
            uris: *null
            subject: {plu: {i: {obj: {renamed: {streetAddresses: street_address}, ps: {country: *null, streetAddresses: *null}}}}}
  oldCert: # SDKv2: null flags, empty strings, and a hash for the key
    type: tls:index/selfSignedCert:SelfSignedCert
    id: "2399"
    inputs: {<<: *certInputs, __defaults: [earlyRenewalHours], earlyRenewalHours: 0}
    outputs:
      <<: [*made, *certInputs]
      privateKeyPem: {secret: $DIGEST}
      isCaCertificate: null
      setSubjectKeyId: null
      dnsNames: null
      ipAddresses: null
      uris: null
      subject: &oldSubject
        {commonName: shop.example, country: "", locality: "", organization: "", organizationalUnit: "", postalCode: "", province: "",
         serialNumber: "", streetAddresses: null}
  olderCert: # and with the subject in a list
    type: tls:index/selfSignedCert:SelfSignedCert
    id: "2399"
    inputs: *certInputs
    outputs: {<<: *made, privateKeyPem: {secret: $DIGEST}, allowedUses: [server_auth], validityPeriodHours: 876000, subjects: [*oldSubject]}

postgresql:
  app: # SDKv2: a generated name, upstream's defaults among the inputs, and no __meta at version 0
    type: postgresql:index/role:Role
    id: app-1a2b3c4
    inputs:
      __defaults: [connectionLimit, encryptedPassword, inherit, name, validUntil]
      <<: &role {name: app-1a2b3c4, login: true, connectionLimit: -1, encryptedPassword: true, inherit: true, validUntil: infinity}
    outputs:
      <<: *role
      id: app-1a2b3c4
      assumeRole: ""
      bypassRowLevelSecurity: false
      createDatabase: false
      createRole: false
      encrypted: null
      idleInTransactionSessionTimeout: 0
      password: {secret: ""}
      passwordWoVersion: null
      replication: false
      roles: []
      searchPaths: []
      skipDropRole: false
      skipReassignOwned: false
      statementTimeout: 0
      superuser: false
