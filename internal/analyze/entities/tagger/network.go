package tagger

import "semantic-browser/internal/analyze/entities/token"

// maxRun is the most tokens that pass through the network together. It bounds
// a workspace to about a megabyte.
const maxRun = 512

// workspace holds one run's intermediate results, a row for each token.
type workspace struct {
	inputs [maxRun * inputWidth]int16
	// states has blank rows before and after the run.
	states  [(maxRun + 2*maxReach) * stateWidth]int16
	hidden  [maxRun * hiddenWidth]int16
	windows [maxRun * 3 * stateWidth]int16
	results [maxRun * stateWidth]int16
	passed  [maxRun]int
	from    [maxRun][labelCount]uint8
}

// state returns the state of a token, which may lie just outside the run.
func (w *workspace) state(i int) *[stateWidth]int16 {
	return (*[stateWidth]int16)(w.states[(maxReach+i)*stateWidth:])
}

// addShare adds one of so many states to their mean.
func addShare(mean []int16, state *[stateWidth]int16, of int) {
	share := int32(one / of) //nolint:gosec // at most one
	for i, value := range state {
		mean[i] += int16(int32(value) * share / one) //nolint:gosec // no larger than the value
	}
}

// score returns the tokens that may be in a name, and a row of label scores for each.
func (m *model) score(w *workspace, text string, run []token.Token) (passed []int, scores []int16) {
	m.embed(w, text, run)
	passed = m.gate(w, len(run))
	for i := range m.blocks {
		m.blocks[i].revise(w, passed)
	}
	for row, i := range passed {
		copy(w.windows[row*stateWidth:], w.state(i)[:])
	}
	m.output.apply(w.results[:], w.windows[:], stateWidth, len(passed))
	return passed, w.results[:len(passed)*scoreWidth]
}

func (m *model) embed(w *workspace, text string, run []token.Token) {
	for i, t := range run {
		m.describe((*[inputWidth]int16)(w.inputs[i*inputWidth:]), t.In(text), token.Glued(run, i))
	}
	m.input.apply(w.states[maxReach*stateWidth:], w.inputs[:], inputWidth, len(run))
	clear(w.states[(maxReach+len(run))*stateWidth:][:maxReach*stateWidth])
}

// gate picks the few tokens that are worth the cost of the blocks.
func (m *model) gate(w *workspace, tokens int) []int {
	m.gateRead.apply(w.hidden[:], w.states[(maxReach-gateReach)*stateWidth:], stateWidth, tokens)
	m.gateWrite.apply(w.results[:], w.hidden[:], lanes, tokens)
	passed := w.passed[:0]
	for i := range tokens {
		if w.results[i*lanes] > 0 {
			passed = append(passed, i)
		}
	}
	return passed
}

func (b *block) revise(w *workspace, passed []int) {
	for row, i := range passed {
		window := w.windows[row*3*stateWidth:]
		copy(window, w.state(i - b.reach)[:])
		copy(window[stateWidth:], w.state(i)[:])
		copy(window[2*stateWidth:], w.state(i + b.reach)[:])
	}
	b.read.apply(w.hidden[:], w.windows[:], 3*stateWidth, len(passed))
	b.write.apply(w.results[:], w.hidden[:], hiddenWidth, len(passed))
	for row, i := range passed {
		state, change := w.state(i), (*[stateWidth]int16)(w.results[row*stateWidth:])
		for j := 0; j < stateWidth; j += 4 {
			state[j] += change[j]
			state[j+1] += change[j+1]
			state[j+2] += change[j+2]
			state[j+3] += change[j+3]
		}
	}
}
