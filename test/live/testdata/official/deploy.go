package main

import (
	"context"
	"log"

	"github.com/pulumi/pulumi-random/sdk/v4/go/random"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func program(ctx *pulumi.Context) error {
	length, err := random.NewRandomInteger(ctx, "length", &random.RandomIntegerArgs{Min: pulumi.Int(10), Max: pulumi.Int(19)})
	if err != nil {
		return err
	}
	word, err := random.NewRandomString(ctx, "word", &random.RandomStringArgs{Length: length.Result})
	if err != nil {
		return err
	}
	ctx.Export("length", length.Result)
	ctx.Export("word", word.Result)
	return nil
}

func main() {
	ctx := context.Background()
	stack, err := auto.SelectStackInlineSource(ctx, "test", "project", program)
	if err == nil {
		_, err = stack.Up(ctx)
	}
	if err == nil {
		_, err = stack.Preview(ctx, optpreview.ExpectNoChanges())
	}
	if err != nil {
		log.Fatal(err)
	}
}
