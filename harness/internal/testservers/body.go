package testservers

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

type object = map[string]any

// answer reads a request in TypeSafe's shape, and gives the reply that always picks the first option.
func (s Server) answer(body []byte) (reply []byte, questions, tokens int, err error) {
	var request struct {
		State     json.RawMessage
		Questions map[string]struct {
			Type                   string
			Instructions, Criteria json.RawMessage
		}
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return nil, 0, 0, err
	}
	answers, characters := object{}, len(request.State)
	for id, q := range request.Questions {
		characters += 20 + len(q.Instructions) + len(q.Criteria)
		answers[id] = object{"type": "noul", "noul": 0.9}
		var named object
		var levels []any
		if q.Type == "choice" && json.Unmarshal(q.Criteria, &named) == nil && len(named) > 0 {
			options := slices.Sorted(maps.Keys(named))
			answers[id] = object{"type": "choice", "choice": options[0], "confidence": 1,
				"probabilities": sure(options)}
		} else if q.Type == "score" && json.Unmarshal(q.Criteria, &levels) == nil {
			var options []string
			for i := range levels {
				options = append(options, strconv.Itoa(i))
			}
			answers[id] = object{"type": "score", "score": 0, "confidence": 1, "probabilities": sure(options)}
		}
	}
	tokens = characters * 2 / 9
	if !s.BillsText {
		tokens += 262
	}
	usage := object{"input_tokens": tokens, "output_tokens": 20 * len(answers)}
	reply, err = json.Marshal(object{"model": "jev-1.14.0", "answers": answers, "usage": usage})
	return reply, len(answers), tokens, err
}

func sure(options []string) object {
	probabilities := object{}
	for i, option := range options {
		probabilities[option] = max(1-i, 0)
	}
	return probabilities
}

const refusal = `{"detail":{"error_type":"unavailable","message":"try again later"}}`
