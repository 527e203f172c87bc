package chat

import (
	"context"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

func newAnthropic(s Settings, key string) func(context.Context, string, map[string]any) (Reply, error) {
	// A service, unlike a client, takes no key, address or header from the environment.
	options := []option.RequestOption{
		option.WithBaseURL(s.URL), option.WithMaxRetries(0), option.WithHTTPClient(newHTTPClient(key)),
		option.WithoutOpenTelemetry(), // a variable can make its spans hold the text
	}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	service := anthropic.NewMessageService(options...)

	return func(ctx context.Context, prompt string, fields map[string]any) (Reply, error) {
		request := anthropic.MessageNewParams{Model: s.Model, Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt))}}
		request.SetExtraFields(fields)
		message, err := service.New(ctx, request, option.WithRequestTimeout(2*s.Timeout)) // in place of its own, which could come first
		if err != nil {
			return Reply{}, err
		}
		if message == nil || message.StopReason == "" {
			return Reply{}, errNoReply
		}
		reply := Reply{InputTokens: message.Usage.InputTokens, OutputTokens: message.Usage.OutputTokens}
		for _, block := range message.Content {
			if block.Type == "text" {
				reply.Text += block.Text
			}
		}
		return reply, checkStop(string(message.StopReason))
	}
}
