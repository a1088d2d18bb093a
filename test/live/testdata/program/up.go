package main

import (
	"context"
	"log"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// up stands in for pulumi.Run.
func up(program pulumi.RunFunc) {
	ctx := context.Background()
	stack, err := auto.SelectStackInlineSource(ctx, "test", "project", program, auto.WorkDir("."))
	if err == nil {
		_, err = stack.Up(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
}
