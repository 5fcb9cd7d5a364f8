name: walk
description: A search through folders. Which of them are asked about is known only as the answers come.
generate: walk # {"folders": [{"folders": [...], "id": "/Travel"}], "n": 0, "wanted": "Invoices"}
retry: huncho

root:
  kind: walk
  over: "{{input.folders}}"
  descend: open
  maxDepth: 3
  maxSize: 39
  visit:
    kind: decision
    id: walk.folder
    shape:
      search: "{{run.n}}"
      wanted: "{{run.wanted}}"
      folder: "{{input.id}}"
    questions:
      relevant:
        type: boolean
        instructions: Could what is wanted be in this folder, or under it?
    when:
      - {question: relevant, enter: 0.5, outcome: open}
    else: pass
