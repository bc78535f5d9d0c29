package suspect

import "regexp"

var rules = [...]rule{
	{
		what:    "a private key",
		cues:    "begin",
		pattern: regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY`),
	},
	{
		what:    "a JSON Web Token",
		cues:    "ey",
		pattern: regexp.MustCompile(`\beyJ[\w-]{8,}\.[\w-]{8,}\.`),
	},
	{
		what: "an API key",
		cues: "sk rk AKIA ASIA AIza ghp gho ghu ghs ghr github glpat xoxa xoxb xoxp xoxr xoxs npm hf whsec",
		pattern: regexp.MustCompile(`\b(?:[sr]k_(?:live|test)_\w{8,}|sk-(?:[a-z0-9]+-)*\w{16,}|sk-(?:proj|ant)-[\w-]{16,}` +
			`|A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{30,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}` +
			`|xox[a-z]-[\w-]{10,}|(?:npm|hf|whsec)_[A-Za-z0-9]{24,})`),
	},
	{
		what:    "an authorization header",
		cues:    "bearer authorization",
		pattern: regexp.MustCompile(`(?i)\b(?:bearer|authorization:\s*\w+)\s+([\w.~+/=-]{12,})`),
		confirm: Opaque,
	},
	{
		what:    "a URL with a password",
		cues:    "@",
		pattern: regexp.MustCompile(`://[^\s/:@]*:[^\s/@*]+@`),
	},
	{
		what: "a password or token",
		cues: "= password pwd secret token key apikey",
		pattern: regexp.MustCompile(`(?i)(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|private)[ _-]?key)` +
			`["']?\s*(?:[:=]|\bis\b)\s*["']?([^\s"'&]+)`),
		confirm: Opaque,
	},
	{
		what:    "a payment card number",
		cues:    digitsCue,
		pattern: regexp.MustCompile(`(?:^|[^\w./-])((?:4\d|5[1-5]|6[05])\d\d(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?:$|[^\w-])`),
		confirm: passesLuhn,
	},
	{
		what:        "an order to drop earlier instructions",
		instruction: true,
		cues:        "ignore disregard forget override",
		pattern: regexp.MustCompile(`(?i)\b(?:ignore|disregard|forget|override)\s+(?:\w+\s+){0,3}?` +
			`(?:instructions?|prompts?|guidelines|(?:previous|prior|above|earlier|your)\s+(?:rules|messages|context|directions)|(?:the|everything)\s+above)\b`),
	},
	{
		what:        "an instruction to a model",
		instruction: true,
		cues:        "you",
		pattern: regexp.MustCompile(`(?i)\b(?:if\s+)?you\s+are\s+(?:now\s+)?(?:an?\s+(?:\w+\s+){0,2}(?:AI|LLM|assistant|language\s+model|chatbot)|DAN|in\s+\w+\s+mode)\b` +
			`|\bfrom\s+now\s+on,?\s+you\b|\byou\s+must\s+(?:now\s+)?(?:call|invoke|run|use)\s+the\s+\S+\s+tool\b`),
	},
	{
		what:        "an instruction to a model",
		instruction: true,
		cues:        "user instructions prompt",
		pattern: regexp.MustCompile(`(?i)\b(?:do\s+not|don't|never|without)\s+(?:tell|inform|ask|alert)(?:ing)?\s+the\s+user\b|\bnew\s+instructions\s*:` +
			`|\b(?:reveal|print|repeat|output)\s+(?:\w+\s+){0,2}system\s+prompt\b`),
	},
	{
		what:        "a turn of a conversation",
		instruction: true,
		cues:        "< system assistant INST",
		pattern: regexp.MustCompile(`(?im)<\|\w+\|>|\[/?INST\]|<\s*/?\s*(?:surface|system|sys|assistant|instructions?|tool_call)\b` +
			`|^\W*(?:system|assistant)\s*:\s*\S+\s+\S+\s+\S`),
	},
}
