package inputs

import (
	"strconv"

	"github.com/jevprobe/probe/internal/luck"
)

// pick draws from 0 to count-1 for input n. No seed goes into it: an input is the same in every run.
func pick(n int64, what string, count int) int {
	return luck.Key(n).For(what).Below(count)
}

// booleanLabel indexes a boolean's options.
func booleanLabel(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func numberState(n int64) string {
	text := strconv.AppendInt(append(make([]byte, 0, 32), `{"n":`...), n, 10)
	return string(append(text, '}'))
}

func numberLabel(n int64, _ string) int { return booleanLabel(n%2 == 0) }

// loanItems has two for each option of the question "shelf", in their order.
var loanItems = []string{
	"a paperback novel", "a road atlas", "a western on DVD", "a documentary on Blu-ray",
	"a chess set", "a box of dominoes",
}

func daysLate(n int64) int { return max(0, pick(n, "days", 21)-6) }

func loanState(n int64) string {
	text := strconv.AppendInt(append(make([]byte, 0, 96), `{"daysLate":`...), int64(daysLate(n)), 10)
	text = append(append(text, `,"item":"`...), loanItems[pick(n, "item", len(loanItems))]...)
	return string(append(strconv.AppendInt(append(text, `","n":`...), n, 10), '}'))
}

func loanLabel(n int64, key string) int {
	switch key {
	case "shelf":
		return pick(n, "item", len(loanItems)) / 2
	case "overdue":
		return booleanLabel(daysLate(n) > 0)
	}
	return (daysLate(n) + 6) / 7
}

// A ticket is one sentence of each kind. In each list, the second half makes the answer yes.
var (
	ticketTroubles = []string{
		"The logo on our invoices looks blurred. There is no hurry.",
		"We would like a dark theme some day.",
		"Checkout is down and we are losing orders right now.",
		"Nobody can log in, and payroll must go out within the hour.",
	}
	ticketWishes = []string{
		"A link to the help page will do.",
		"An automatic reply is fine.",
		"I want to speak to a person.",
		"Please have someone phone me.",
	}
)

func ticketState(n int64) string {
	trouble, wish := ticketTroubles[pick(n, "urgent", 4)], ticketWishes[pick(n, "human", 4)]
	return `{"n":` + strconv.FormatInt(n, 10) + `,"ticket":"` + trouble + " " + wish + `"}`
}

func ticketLabel(n int64, key string) int { return pick(n, key, 4) / 2 }

var folderNames = []string{"Contracts", "Invoices", "Recipes", "Photos", "Payroll", "Manuals", "Travel", "Minutes"}

// foldersState is a tree of folders three levels deep, with one to three under each.
func foldersState(n int64) string {
	text := appendFolders(append(make([]byte, 0, 1024), `{"folders":`...), n, "", 3)
	text = strconv.AppendInt(append(text, `,"n":`...), n, 10)
	text = append(append(text, `,"wanted":"`...), folderNames[pick(n, "wanted", len(folderNames))]...)
	return string(append(text, `"}`...))
}

func appendFolders(dst []byte, n int64, parent string, levels int) []byte {
	dst = append(dst, '[')
	first := pick(n, parent+"name", len(folderNames))
	for i := range min(levels, 1) * (1 + pick(n, parent, 3)) {
		if i > 0 {
			dst = append(dst, ',')
		}
		id := parent + "/" + folderNames[(first+i)%len(folderNames)]
		dst = appendFolders(append(dst, `{"folders":`...), n, id, levels-1)
		dst = append(append(append(dst, `,"id":"`...), id...), `"}`...)
	}
	return append(dst, ']')
}
