package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// preview stands in for pulumi.Run, and prints what a preview of the adopted program would do.
func preview(program pulumi.RunFunc) {
	ctx := context.Background()
	stack, err := auto.SelectStackInlineSource(ctx, "test", "project", program, auto.WorkDir("."))
	if err != nil {
		log.Fatal(err)
	}
	result, err := stack.Preview(ctx, optpreview.Diff())
	if err != nil {
		log.Fatal(err)
	}
	_ = json.NewEncoder(os.Stdout).Encode(result.ChangeSummary)
	if len(result.ChangeSummary) > 1 {
		fmt.Print(result.StdOut)
	}
}
