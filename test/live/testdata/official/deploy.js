const { LocalWorkspace } = require("@pulumi/pulumi/automation");
const random = require("@pulumi/random");
const tls = require("@pulumi/tls");

async function program() {
    const pet = new random.RandomPet("pet", { length: 3, separator: "." });
    const password = new random.RandomPassword("password", { length: 20 });
    new random.RandomBytes("bytes", { length: 12 });
    const key = new tls.PrivateKey("key", { algorithm: "ECDSA", ecdsaCurve: "P256" });
    const cert = new tls.SelfSignedCert("cert", {
        privateKeyPem: key.privateKeyPem,
        subject: { commonName: pet.id },
        allowedUses: ["server_auth"],
        validityPeriodHours: 24,
    });
    const parsed = tls.getCertificateOutput({ content: cert.certPem });
    return { password: password.result, subject: parsed.certificates[0].subject };
}

async function main() {
    const stack = await LocalWorkspace.selectStack({ projectName: "project", stackName: "test", program });
    await stack.up();
    await stack.preview({ expectNoChanges: true });
}

main();
