import json

import pulumi


def to_json(value: pulumi.Input[object]) -> pulumi.Output[str]:
    """Returns the same JSON text as Terraform's jsonencode, so that the text does not change."""
    return pulumi.Output.from_input(value).apply(_encode)


def _encode(value: object) -> str:
    # Pulumi gives whole numbers as floats, which Python would write as 1.0.
    value = json.loads(json.dumps(value), parse_float=_parse_number)
    text = json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    return text.translate({ord(c): f"\\u{ord(c):04x}" for c in "<>&\u2028\u2029"})


def _parse_number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number
