package model

const (
	// DefaultEmbedder is the embedder unless Options choose another. It knows English.
	DefaultEmbedder = "sentence-transformers/all-MiniLM-L6-v2"
	// MultilingualEmbedder knows some 50 languages.
	MultilingualEmbedder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
	// DefaultReranker knows English.
	DefaultReranker = "cross-encoder/ms-marco-MiniLM-L6-v2"
	// DefaultJudge tells whether one English text follows from another.
	DefaultJudge = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
)

// release is a model's files as they were at one commit on the hub.
type release struct {
	commit string
	files  []hubFile // in the order of modelFiles
}

type hubFile struct {
	name   string
	size   int64  // negative if the hub does not say
	sha256 string // empty if the hub does not say
}

// pinned are the releases that were measured. No hub or mirror can pass other bytes for them.
var pinned = map[string]release{
	DefaultEmbedder: {"1110a243fdf4706b3f48f1d95db1a4f5529b4d41", []hubFile{
		{configFile, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
		{tokenizerFile, 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
		{modulesFile, 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf"},
		{poolingFile, 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
		{lengthFile, 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"},
		{promptsFile, 116, "061ca9d39661d6c6d6de5ba27f79a1cd5770ea247f8d46412a68a498dc5ac9f3"},
		{weightsFile, 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
	}},
	MultilingualEmbedder: {"e8f8c211226b894fcb81acc59f3b34ba3efd5f42", []hubFile{
		{configFile, 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
		{tokenizerFile, 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
		{modulesFile, 229, "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460"},
		{poolingFile, 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
		{lengthFile, 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"},
		{promptsFile, 122, "b8c64b5cece00d8424b4896ea75b512b6008576088497609dfeb6bd63e6d36b8"},
		{weightsFile, 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
	}},
	DefaultReranker: {"233902d25c440f23af6f7d6e94d2946bac0bee0a", []hubFile{
		{configFile, 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"},
		{tokenizerFile, 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"},
		{weightsFile, 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
	}},
	DefaultJudge: {"6f5cf0a2b59cabb106aca4c287eed12e357e90eb", []hubFile{
		{configFile, 1090, "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57"},
		{tokenizerFile, 8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"},
		{weightsFile, 368_877_646, "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"},
	}},
}
