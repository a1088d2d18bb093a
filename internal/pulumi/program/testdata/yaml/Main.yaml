config:
  # A reserved word.
  # ${a} $${b} %{c} %d {d} `e` "f" 'g' \n */ // # <&>  é
  config-default:
    name: default
    type: string
    default: "1.30"
  config-size:
    name: size
    type: number
    default: 1000000
  config-open:
    name: open
    type: boolean
  config-zones:
    name: zones
    type: List<string>
    default:
      - a
      - b
  config-tags:
    name: tags
    type: object
  config-ports:
    name: ports
    type: List<number>
  config-sites:
    name: sites
    type: object
  config-password:
    name: password
    type: string
    secret: true
  config-document:
    name: document
    type: string
    secret: true
  config-account:
    name: account
    type: string
    secret: true
  # The stack must also set logins, to JSON.
  # The stack must also set extra, to JSON.
  # The stack must also set grid, to JSON.

variables:
  text-fn: fn
  beforeTillSpare:
    - ${tillNet0}
    - ${tillNet1}
    - ${tillNet2}
    - ${tillNet3}

resources:
  shopNorth:
    type: pulumi:providers:shop
    name: north
    properties:
      region: ${pulumi.stack}-north

  cartTexts:
    type: shop:index/cart:Cart
    name: texts
    properties:
      note:
        fn::toJSON:
          limit: ${config-size}
          password: ${config-password}
      tags:
        "$${a} $$$${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é": "$${a} $$$${b} %{c} %d {d} `e` \"f\" 'g' \\n */ // # <&> \u2028é"
        word: "no"
        lines: |
          #!/bin/sh
          	echo "$${HOME}" `id`

          exit
        "lines\nin a key": "  indented\r\nand \\ hidden \x00\n\n"
        script: |-
          a \
          ${config-default}
          b
        document: ${config-document}
        account: ${config-account}
        size:
          fn::toJSON: ${config-size}
        quoted:
          fn::join:
            - ""
            - - A=
              - fn::toJSON: ${config-password}
              - " B="
              - fn::toJSON: v${config-default}
        encoded:
          fn::toBase64: |-
            é
            ${cartNetMain.id}
        encodedOutput:
          fn::toBase64: ${cartNetMain.note}
        user: ${logins.admin}
      extra:
        ${text-fn}::readFile:
          - "12345678901234567890"
          - 1e+21
          - -0.5
          - null
          - {}
          - []

  tillSpare0:
    type: shop:pay/till:Till
    name: spare-0
    options:
      dependsOn: ${beforeTillSpare}

  tillSpare1:
    type: shop:pay/till:Till
    name: spare-1
    options:
      dependsOn: ${beforeTillSpare}

  # ------------------------------------------------------------
  # module.net
  # ------------------------------------------------------------

  # module.net.shop_cart.main
  cartNetMain:
    type: shop:index/cart:Cart
    name: net-main
    properties:
      note: ${config-default}
      size: ${config-size}
      open: ${config-open}
      zones: ${config-zones}
      ports: ${config-ports}
      tags: ${config-tags}
      rules:
        - kind: first
          window:
            days: 30
    options:
      provider: ${shopNorth}
      ignoreChanges:
        - "tags[\"a.b\"]"
        - rules[*].kind
      deleteBeforeReplace: false
      protect: true
      retainOnDelete: true

  cartNetLate:
    type: shop:index/cart:Cart
    name: net-late
    properties:
      note:
        fn::toJSON:
          cart: ${cartAppTestEuMain.id}
          "n":
            - 1
            - null
            - true
      size: "${config-sites.eu[\"max-size\"]}"
      zones: ${config-sites.eu.names}

  tillNet0:
    type: shop:pay/till:Till
    name: net-0

  tillNet1:
    type: shop:pay/till:Till
    name: net-1

  tillNet2:
    type: shop:pay/till:Till
    name: net-2

  tillNet3:
    type: shop:pay/till:Till
    name: net-3

  # ------------------------------------------------------------
  # module.app_test["eu"]
  # ------------------------------------------------------------

  # ${a} $${b} %{c} %d {d} `e` "f" 'g' \n */ // # <&>  é
  cartAppTestEuMain:
    type: shop:index/cart:Cart
    name: app_test-eu-main
    properties:
      note:
        fn::join:
          - ""
          - - ${cartNetMain.id}
            - "$${x} 100%/"
            - fn::toJSON: ${config-size}
            - /
            - fn::toJSON: ${config-open}
      size: ${cartNetMain.rules[0].window.days}
      zones:
        - ${cartNetMain.note}
        - ${cartNetMain.tags.team}
        - ${config-zones[1]}
      rules:
        - kind: ${grid[0][1]}
          window:
            days: ${config-size}
      tags: ${logins}
      extra: ${extra}

outputs:
  # The first cart.
  cart_id: ${cartNetMain.id}
  size:
    - ${config-size}
    - ${cartNetMain.note}
  late-note:
    fn::secret: ${cartNetLate.note}
