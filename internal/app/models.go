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
