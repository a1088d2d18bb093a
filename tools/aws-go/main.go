// Command aws-go runs a program on the official Go SDK of AWS, on the stack in the working directory.
// It prints the engine's events as JSON.
//
//	aws-go first|second up|preview
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/ecr"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/events"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func declare(ctx *pulumi.Context, edition string) error {
	repository, err := ecr.NewRepository(ctx, "images", &ecr.RepositoryArgs{
		ImageScanningConfiguration: &ecr.RepositoryImageScanningConfigurationArgs{ScanOnPush: pulumi.Bool(true)},
		Tags:                       pulumi.StringMap{"edition": pulumi.String(edition)},
	})
	if err != nil {
		return err
	}
	rule := map[string]any{
		"rulePriority": 1,
		"description":  "the " + edition + " rule",
		"selection":    map[string]any{"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 10},
		"action":       map[string]any{"type": "expire"},
	}
	_, err = ecr.NewLifecyclePolicy(ctx, "expiry", &ecr.LifecyclePolicyArgs{
		Repository: repository.Name,
		Policy:     pulumi.Any(map[string]any{"rules": []any{rule}}),
	})
	return err
}

func run(ctx context.Context, edition, operation string) error {
	program := func(ctx *pulumi.Context) error { return declare(ctx, edition) }
	stack, err := auto.SelectStackInlineSource(ctx, "test", "project", program, auto.WorkDir("."))
	if err != nil {
		return err
	}
	stream, printed := make(chan events.EngineEvent), make(chan struct{})
	go func() {
		defer close(printed)
		for event := range stream {
			if err := json.NewEncoder(os.Stdout).Encode(event.EngineEvent); err != nil {
				log.Fatal(err)
			}
		}
	}()
	if operation == "up" {
		_, err = stack.Up(ctx, optup.EventStreams(stream))
	} else {
		_, err = stack.Preview(ctx, optpreview.EventStreams(stream))
	}
	if err != nil {
		return err
	}
	<-printed
	return nil
}

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
