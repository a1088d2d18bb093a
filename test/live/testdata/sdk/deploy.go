package main

import (
	"context"
	"log"

	"github.com/acme/pulumi-chance/sdk/go/chance"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func program(ctx *pulumi.Context) error {
	pet, err := chance.NewPet(ctx, "pet", &chance.PetArgs{Length: pulumi.Float64(3), Separator: pulumi.String("+")})
	if err != nil {
		return err
	}
	shuffle, err := chance.NewShuffle(ctx, "shuffle", &chance.ShuffleArgs{Inputs: pulumi.StringArray{pet.ID()}})
	if err != nil {
		return err
	}
	ctx.Export("shuffled", shuffle.Results)
	return nil
}

func main() {
	ctx := context.Background()
	stack, err := auto.SelectStackInlineSource(ctx, "test", "project", program)
	if err == nil {
		_, err = stack.Up(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
}
