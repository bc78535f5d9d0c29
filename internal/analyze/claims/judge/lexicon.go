package judge

import (
	"maps"

	"semantic-browser/internal/text/sentence"
)

var setOf = sentence.Set

func union(sets ...map[string]bool) map[string]bool {
	all := map[string]bool{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

var (
	speakerWords  = setOf(`i i'm i've i'd i'll me my`)
	groupWords    = setOf(`we we're we've we'd we'll us our let's`)
	listenerWords = setOf(`you you're you've you'd you'll your yourself`)
	thirdPersons  = setOf(`he she they he's she's they're they've he'd she'd they'd`)

	auxiliaries = setOf(`am is are was were has have had do does did will would can cannot could may might shall should must
		isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't wouldn't can't couldn't shouldn't
		it's that's there's he's she's i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll they're they've they'll`)

	determiners  = setOf(`a an the this that these those some any all each every no its his her their our your my`)
	prepositions = setOf(`of to in on at by for from with about into over under between through during before after since as`)

	// The models were trained with these very words, so they must not follow the stop words of package text.
	functionWords = union(speakerWords, groupWords, listenerWords, thirdPersons, auxiliaries, determiners, prepositions,
		setOf(`both other such not nor and or but if so than then because while up down out off again him it them who
		whom which what when where why how there here be been being also just very more most only too
		ought going got want need think believe know well now never ever whether although though uh`))

	numberWords = setOf(`two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
		nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands million millions
		billion billions trillion trillions dozen dozens half third thirds quarter twice percent percentage`)

	timeWords = setOf(`year years month months week weeks day days decade decades century ago last yesterday recently history already`)

	changeWords = setOf(`increase increased increases increasing decrease decreased reduced rose risen rising fell fallen grew grown dropped
		doubled tripled declined higher lower highest lowest largest biggest smallest fewer less longest fastest average rate rates`)

	opinionWords = setOf(`good great best better bad worse worst wonderful amazing awesome fantastic incredible excellent terrific superb
		brilliant beautiful gorgeous stunning lovely nice perfect perfectly delicious tasty yummy fun cool cute charming exciting excited
		boring awful terrible horrible ugly stupid silly ridiculous absurd outrageous disgusting disappointing annoying overrated
		underrated favorite favourite love loves hate hates adore enjoy glad happy proud sorry grateful hope hopefully wish
		important essential crucial vital interesting fascinating impressive remarkable wrong unfair fair shame worth ideal easy
		effortless seamless seamlessly elegant stylish delightful unforgettable breathtaking ultimate honestly frankly personally
		really truly absolutely definitely deserve deserves masterpiece nicer nicest prettier prettiest finest greatest tastier ashamed disgrace`)

	irregularPast = setOf(`said told made took taken gave given went gone came became began begun brought bought built caught chose chosen
		done drew drawn drove driven ate eaten fought found flew flown forgot held hid kept knew known laid led left lost meant met paid
		ran rode sang sung sat saw seen sought sold sent shot shown slept spoke spoken spent stood stole stolen struck swore taught
		thought threw thrown understood won wore worn wrote written born broke broken felt heard sank withdrew underwent arose froze upheld oversaw
		overtook overcame undertook rebuilt withheld shook slid swept fled fed dealt dug hung lent bore bound drank sprang stuck tore woke`)
)
