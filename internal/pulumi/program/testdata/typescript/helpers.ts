import * as pulumi from "@pulumi/pulumi";

// Returns JSON text with the same escapes as Terraform's jsonencode, so that the text does not change.
export function toJSON(value: pulumi.Input<any>): pulumi.Output<string> {
    const escape = (c: string) => "\\u" + ("000" + c.charCodeAt(0).toString(16)).slice(-4);
    return pulumi.jsonStringify(value).apply(text => text.replace(/[<>&\u2028\u2029]/g, escape));
}
