package chromium

import (
	"context"
	"errors"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

// maxKeystrokes covers what pages react to key by key. The start of a longer text arrives at once, as if pasted.
const maxKeystrokes = 200

// The protocol's bits for modifier keys.
const (
	altKey int64 = 1 << iota
	controlKey
	metaKey
	shiftKey
)

var (
	modifiers = map[string]int64{
		"alt": altKey, "control": controlKey, "ctrl": controlKey, "meta": metaKey, "cmd": metaKey, "shift": shiftKey,
	}
	// namedKeys holds those that are no character, by their lower-case names.
	namedKeys = sync.OnceValue(func() map[string]kb.Key {
		keys := map[string]kb.Key{"space": *kb.Keys[' '], "return": *kb.Keys['\r'], "esc": *kb.Keys['\x1b']}
		for _, key := range kb.Keys {
			if utf8.RuneCountInString(key.Key) > 1 {
				keys[strings.ToLower(key.Key)] = *key
			}
		}
		return keys
	})

	errUnknownKey = errors.New("has a key that is not known; give a character, or a name such as Enter, Escape, ArrowDown or Control+a")
	// One clipboard serves all the contexts of a browser, and so all callers.
	errPaste = errors.New("would paste, and tabs have no clipboard; type the text instead")
)

// keystroke is a key, and the modifiers that are held meanwhile.
type keystroke struct {
	kb.Key
	modifiers int64
}

// parseKey reads a name such as "Enter", "a" or "Control+Shift+z".
func parseKey(name string) (stroke keystroke, _ error) {
	var held int64
	for {
		first, rest, _ := strings.Cut(name, "+")
		modifier := modifiers[strings.ToLower(first)]
		if modifier == 0 || rest == "" {
			break
		}
		held, name = held|modifier, rest
	}
	char, size := utf8.DecodeRuneInString(name)
	switch key, isNamed := namedKeys()[strings.ToLower(name)]; {
	case isNamed:
		stroke.Key = key
	case size != len(name) || char == utf8.RuneError || !unicode.IsPrint(char):
		return stroke, errUnknownKey
	case held&shiftKey != 0:
		stroke = strokeOf(unicode.ToUpper(char))
	default:
		stroke = strokeOf(char)
	}
	stroke.modifiers |= held
	if held&^shiftKey != 0 {
		stroke.Text = ""
	}
	if stroke.Code == "Paste" || stroke.Code == "KeyV" && held&(controlKey|metaKey) != 0 || stroke.Code == "Insert" && held&shiftKey != 0 {
		return stroke, errPaste
	}
	return stroke, nil
}

func strokeOf(char rune) keystroke {
	key, isKnown := kb.Keys[char]
	if !isKnown || char > unicode.MaxASCII { // Beyond ASCII, that table lends characters to the named keys.
		return keystroke{Key: kb.Key{Key: string(char), Text: string(char)}}
	}
	if key.Shift {
		return keystroke{*key, shiftKey}
	}
	return keystroke{Key: *key}
}

func (k keystroke) isCharacter() bool { return k.Text != "" && k.Text != "\r" }

func (t *tab) press(ctx context.Context, stroke keystroke) error {
	event := input.DispatchKeyEventParams{
		Type: kb.KeyDown, Modifiers: stroke.modifiers, Key: stroke.Key.Key, Code: stroke.Code,
		WindowsVirtualKeyCode: stroke.Windows, Text: stroke.Text, UnmodifiedText: stroke.Text,
	}
	if err := command(t, input.DispatchKeyEvent, event)(ctx); err != nil {
		return err
	}
	event.Type, event.Text, event.UnmodifiedText = kb.KeyUp, "", ""
	return command(t, input.DispatchKeyEvent, event)(ctx)
}

// write puts a text in place of the selection, with a key for each of its last so many characters.
// A line break or a tab is inserted, since its key would send the form or leave the field.
func (t *tab) write(ctx context.Context, text string, keystrokes int) (err error) {
	if text == "" {
		return t.press(ctx, keystroke{Key: namedKeys()["delete"]})
	}
	insert := func(text string) error { return command(t, input.InsertText, input.InsertTextParams{Text: text})(ctx) }
	chars := []rune(text)
	if start := len(chars) - keystrokes; start > 0 {
		err, chars = insert(string(chars[:start])), chars[start:]
	}
	if len(chars) == 0 && err == nil {
		return t.press(ctx, keystroke{Key: namedKeys()["end"]}) // Some forms check a field only when a key comes up.
	}
	for i := 0; i < len(chars) && err == nil; i++ {
		if char := chars[i]; unicode.IsPrint(char) && char <= 0xFFFF {
			err = t.press(ctx, strokeOf(char))
		} else {
			err = insert(string(char))
		}
	}
	return err
}
