# Every amount is binned, so the attack can move nothing. Applicants still can: they cross the edges.
robustlint: 1
data: { path: ../data/credit.csv, target: status, positive: bad }
model: { family: logistic }
features: [seniority, income, expenses, job, records]
basis:
  - { type: bins, columns: [seniority], edges: [1, 3, 8, 14] }
  - { type: bins, columns: [income], edges: [70, 100, 140, 200] }
  - { type: bins, columns: [expenses], edges: [45, 60, 75] }
gaming:
  wants: lower # a lower probability of "bad"
  threshold: 0.3 # above this, the loan is refused
  columns:
    income: { up: 20% }
    expenses: { down: 20%, min: 35 }
    seniority: { up: 1 }
