package page_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/page"
)

func TestIsSecretName(t *testing.T) {
	for _, name := range []string{
		"apiKey", "APIKey", "api_key", "API key", "user[password]", "authtoken", "token2", "cardnumber", "cc-number",
		"one-time-code", "csrfmiddlewaretoken", "Your PIN:", "CVV2", "2fa", "clientSecret", "Пароль", "creditCard",
	} {
		assert.True(t, page.IsSecretName(name), name)
	}
	for _, name := range []string{"", "q", "secretary", "tokenizer", "max tokens", "shipping", "keyword", "postal-code", "discard notes"} {
		assert.False(t, page.IsSecretName(name), name)
	}
}
