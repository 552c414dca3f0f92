version: 1
questions:
  - question: How many records are there?
    family: lookup
    sql: SELECT count(*) FROM deals
