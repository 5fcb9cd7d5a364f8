package inputs

import (
	"strconv"
	"time"
)

// A triageTicket is the facts behind an input of triage. Its words and its labels both follow from them.
//
// Tickets run from plain to hard: dates and shares fall on and beside the
// limits in the questions, a refund is hinted at or declined in words that
// mention one, and a solved problem may stand beside the open one.
type triageTicket struct {
	plan            triagePlan
	team            int
	wish            triageWish
	age             int // days from the purchase to the message
	seats, affected int
}

type triagePlan struct {
	name         string
	refundDays   int
	priorityLift int
}

type triageWish struct {
	words     string
	moneyBack bool
}

var (
	triagePlans  = []triagePlan{{"basic", 14, 0}, {"team", 30, 0}, {"enterprise", 30, 1}}
	triageWishes = []triageWish{
		{"Please refund us.", true},
		{"We want our money back.", true},
		{"I expect to see that payment on my card again.", true},
		{"I would not mind if you kept the apology and returned the fee.", true},
		{"We were going to let it go, but now please undo the purchase and repay it.", true},
		{"Please look into it.", false},
		{"I am not after a refund, only a fix.", false},
		{"My manager wanted a refund, but we have agreed not to ask for one.", false},
	}
	// triageProblems are by team, in the order of the question's options. The later ones borrow other teams' words.
	triageProblems = [][]string{
		{"the invoice shows the wrong amount", "we were charged twice", "the bill counts members whom we removed",
			"the delivery fee is on the invoice twice"},
		{"the app crashes when it starts", "search takes a minute to load", "the invoices page shows error 500",
			"the editor loses our work on the parcel labels"},
		{"we cannot sign in", "our invitations to new members are refused",
			"our bookkeeper lacks permission to see invoices", "our courier's password has expired"},
		{"the parcel has not arrived", "the box went to the wrong address",
			"the security keys for signing in are stuck at customs", "the card reader that we paid for is lost in the post"},
	}
	// triageMargins are days past the last on which a refund is due.
	triageMargins = []int{-13, -9, -5, -2, -1, 0, 0, 1, 1, 2, 6, 45}
	// triagePercents are about the share of the seats that are affected.
	triagePercents = []int{1, 4, 9, 10, 11, 25, 35, 48, 50, 52, 80, 100}
	triageEpoch    = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
)

func pickFrom[T any](n int64, what string, from []T) T { return from[pick(n, what, len(from))] }

func newTriageTicket(n int64) triageTicket {
	t := triageTicket{
		plan: pickFrom(n, "plan", triagePlans), team: pick(n, "team", len(triageProblems)),
		wish: pickFrom(n, "wish", triageWishes), seats: 12 + pick(n, "seats", 389),
	}
	t.age = t.plan.refundDays + pickFrom(n, "margin", triageMargins)
	t.affected = max(1, (t.seats*pickFrom(n, "percent", triagePercents)+50)/100)
	return t
}

func triageLabel(n int64, key string) int {
	t := newTriageTicket(n)
	switch key {
	case "refund":
		return booleanLabel(t.wish.moneyBack && t.age <= t.plan.refundDays)
	case "team":
		return t.team
	}
	return booleanLabel(10*t.affected >= t.seats) + booleanLabel(2*t.affected >= t.seats) + t.plan.priorityLift
}

func triageState(n int64) string {
	t := newTriageTicket(n)
	bought := triageEpoch.AddDate(0, 0, pick(n, "bought", 365))
	text := bought.AppendFormat(append(make([]byte, 0, 400), `{"boughtOn":"`...), time.DateOnly)
	text = t.appendMessage(append(text, `","message":"`...), n)
	text = strconv.AppendInt(append(text, `","n":`...), n, 10)
	text = append(append(text, `,"plan":"`...), t.plan.name...)
	text = strconv.AppendInt(append(text, `","seats":`...), int64(t.seats), 10)
	text = strconv.AppendInt(append(text, `,"seatsAffected":`...), int64(t.affected), 10)
	text = bought.AddDate(0, 0, t.age).AppendFormat(append(text, `,"writtenOn":"`...), time.DateOnly)
	return string(append(text, `"}`...))
}

func (t *triageTicket) appendMessage(dst []byte, n int64) []byte {
	teams := len(triageProblems)
	open := pickFrom(n, "open", triageProblems[t.team])
	solved := pickFrom(n, "solved", triageProblems[(t.team+1+pick(n, "other", teams-1))%teams])
	for _, words := range pickFrom(n, "form", [][4]string{
		{"Our problem is that ", open},
		{"Last time I wrote that ", solved, ". That is solved, but now ", open},
		{"It is still true that ", open, ". You can forget my report that ", solved},
	}) {
		dst = append(dst, words...)
	}
	return append(append(dst, ". "...), t.wish.words...)
}
