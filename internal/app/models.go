package app

import (
	"github.com/spf13/pflag"

	"semantic-browser/internal/model"
)

// bindModels adds a flag for each setting of the models.
func bindModels(flags *pflag.FlagSet, options *model.Options) {
	flags.StringVar(&options.Dir, "models-dir", model.DefaultDir(), "`folder` of the downloaded models")
	flags.StringVar(&options.Embed, "embed-model", "",
		"`name` or folder of the model that finds meanings (default "+model.DefaultEmbedder+")")
	flags.StringVar(&options.EmbedURL, "embed-url", "", "`URL` of an OpenAI-compatible server to embed with instead")
	flags.StringVar(&options.EmbedKey, "embed-key", "", "`key` of that server")
	flags.StringVar(&options.Judge, "support-model", "",
		"`name` or folder of the entailment model that judges statements (default "+model.DefaultJudge+")")
}

// OpenModels returns the models in use, and loads none yet.
func (s Settings) OpenModels() (_ *model.Models, err error) {
	options := s.Models
	if options.Transport, err = s.operatorTransport(); err != nil {
		return nil, err
	}
	return model.Open(options), nil
}

// Hub returns where models are downloaded from.
func (s Settings) Hub(getenv func(string) string) (hub model.Hub, err error) {
	hub = model.HubFromEnvironment(getenv)
	hub.Transport, err = s.operatorTransport()
	return hub, err
}
