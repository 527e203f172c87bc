package chat

import (
	"context"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

func newOpenAI(s Settings, key string) func(context.Context, string, map[string]any) (Reply, error) {
	// A service, unlike a client, takes no key, address or header from the environment.
	options := []option.RequestOption{option.WithBaseURL(s.URL), option.WithMaxRetries(0), option.WithHTTPClient(newHTTPClient(key))}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	service := openai.NewChatCompletionService(options...)

	return func(ctx context.Context, prompt string, fields map[string]any) (Reply, error) {
		request := openai.ChatCompletionNewParams{Model: s.Model, Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(prompt)}}
		request.SetExtraFields(fields)
		completion, err := service.New(ctx, request)
		if err != nil {
			return Reply{}, err
		}
		if completion == nil || len(completion.Choices) == 0 {
			return Reply{}, errNoReply
		}
		choice := completion.Choices[0]
		reply := Reply{choice.Message.Content, completion.Usage.PromptTokens, completion.Usage.CompletionTokens}
		if choice.Message.Refusal != "" {
			return reply, errRefused
		}
		return reply, checkStop(choice.FinishReason)
	}
}
