package casefile_test

import "testing"

const (
	refund = "refund: {type: noul, instructions: Money back?}"
	perRow = "state,type,question,options,"
)

func TestLabelsUnderAnotherNameAreRefused(t *testing.T) {
	for _, c := range [][4]string{
		{"c.csv", refund, "id,text,answer\na,hello,yes\nb,bye,\nc,so,no", `c.csv:2: "answer" looks like labels; if it holds them, give --label refund=answer, and if not, --state text,answer`},
		{"c.csv", refund, "text,Ground Truth\na,1\nb,ye\nc,0", `"Ground Truth" looks like labels`},
		{"c.csv", refund, "text,wantsRefund\na,1", `"wantsRefund" looks like labels`},
		{"c.csv", refund, "text,lable\na,1", `"lable" looks like labels`},
		{"c.csv", questions, "text,refund,gold_owner\na,1,billing", `give --label owner=gold_owner`},
		{"c.csv", questions, "text,refund,Anger (1-3)\na,1,3", `give --label "anger=Anger (1-3)"`},
		{"c.csv", refund, "hello there,yes\nbye now,no", `c.csv:1: "hello there,yes" may be a case`},
		{"c.csv", refund, "I was billed twice.\nThe app crashes.", "add a header row"},
		{"c.csv", "", "text,type,question,options,answer\nx,choice,Which?,a|b,a\ny,choice,And?,c|d,d", `"answer" looks like labels`},
		{"c.csv", "", perRow + "label,expected\nx,choice,Which?,a|b,a,a", "label the same question"},
		{"c.csv", "", perRow + "label\nx,choice,Which?,\"a, b, c\",", `c.csv:2: "a, b, c" would be one option`},
		{"c.jsonl", questions, `{"state": "x", "lables": {"refund": true}}`, `c.jsonl:1: "lables" looks like labels`},
		{"c.jsonl", refund, `{"state": "x", "answer": true}`, `"answer" looks like labels`},
		{"c.jsonl", refund, `{"state": "x", "refnud": true}`, `"refnud" looks like labels`},
		{"c.jsonl", refund, `{"state": "x", "refund": true, "label_refund": false}`, "label the same question"},
	} {
		sample{name: c[0], questions: c[1], text: c[2]}.refused(t, c[3])
	}
}

func TestNamesForLabels(t *testing.T) {
	for _, name := range []string{"labels", "Gold Label", "expected"} {
		sample{name: "c.csv", text: perRow + name + "\nx,choice,Which?,a|b,a"}.want(t, `#1 "x" which=a`)
	}
	for _, name := range []string{"true_label", "label_refund", "refund_expected"} {
		sample{name: "c.csv", questions: refund, text: "state," + name + "\nx,1"}.want(t, `#1 "x" refund=true`)
		sample{name: "c.jsonl", questions: refund, text: `{"state": "x", "` + name + `": 1}`}.want(t, `#1 "x" refund=true`)
	}
}

func TestStateThatOnlySoundsLikeLabels(t *testing.T) {
	set := sample{name: "c.csv", questions: refund, text: "answer,gold,refund_sum,y,paid\nParis,70,20,0,true\nRome,1,0,7,false"}.want(t,
		`#1 {"answer":"Paris","gold":70,"refund_sum":20,"y":0,"paid":true}`, `#2 {"answer":"Rome","gold":1,"refund_sum":0,"y":7,"paid":false}`)
	wantNote(t, set, "no case has a label")
	sample{name: "c.csv", questions: "hot: {type: noul, instructions: Hot?}", text: "id,photo\na,yes"}.want(t, `a {"photo":"yes"}`)
	sample{name: "c.csv", questions: refund, text: "answer,label\nyes,\nno,1"}.want(t, `#1 {"answer":"yes"}`, `#2 {"answer":"no"} refund=true`)
}

func TestColumnsThatResembleAQuestionWithNoLabels(t *testing.T) {
	for _, c := range [][3]string{
		{"urgent: {type: noul, instructions: Now?}", "id,agent\na,Kim", `a {"agent":"Kim"}`},
		{"intent: {type: choice, instructions: Why?, criteria: [buy, sell]}", "content\nhello", `#1 {"content":"hello"}`},
		{"status: {type: noul, instructions: Done?}", "State\nhello", `#1 "hello"`},
		{"{type: noul, instructions: Polite?}", "question\nwhy", `#1 {"question":"why"}`},
		{refund, "refund_count,numAnswers\n0,1", `#1 {"refund_count":0,"numAnswers":1}`},
		{"late: {type: score, instructions: Late?, criteria: [a, b, c]}", "expected_days\n2", `#1 {"expected_days":2}`},
	} {
		sample{name: "c.csv", questions: c[0], text: c[1]}.want(t, c[2])
	}
	sample{name: "c.csv", questions: refund, text: "text,label_refnud\na,"}.refused(t, `is nearly the question "refund"`)
}

func TestSentenceAsAColumnsName(t *testing.T) {
	sample{name: "c.csv", questions: refund, text: "Time,Please describe it.\n1/2/2026 9:30,Slow"}.want(t, `#1 {"time":"1/2/2026 9:30","please describe it.":"Slow"}`)
	sample{name: "c.csv", questions: refund, text: "Text,Customer order no.\nSlow,7"}.want(t, `#1 {"text":"Slow","customer order no.":7}`)
	for _, text := range []string{"1,I was billed twice.\n2,It is slow.", "NA,I was billed twice.\n2,It is slow.", "I was billed twice.\n3 days late."} {
		sample{name: "c.csv", questions: refund, text: text}.refused(t, "add a header row")
	}
}
