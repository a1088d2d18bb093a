package main

import "encoding/json"

// convert gives a value the Go type that an input wants.
func convert[T any](value any) (T, error) {
	var converted T
	text, err := json.Marshal(value)
	if err != nil {
		return converted, err
	}
	err = json.Unmarshal(text, &converted)
	return converted, err
}
