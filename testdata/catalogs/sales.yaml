# For a fictional sales pipeline: deals.csv and reps.csv.
version: 1
description: Deals and quotas of a sales team.
as_of: 2026-03-15

viewers:
  - {id: LEADERSHIP, kind: leadership}
  - {id: REP-01, kind: rep}
  - {id: REP-02, kind: rep}
  - {id: REP-03, kind: rep}
  - {id: REP-04, kind: rep}
  - {id: REP-05, kind: rep}
  - {id: REP-06, kind: rep}
  - {id: REP-07, kind: rep}
  - {id: REP-08, kind: rep}
  - {id: REP-09, kind: rep}
  - {id: REP-10, kind: rep}

scopes:
  - {table: deals, viewer: leadership, all: true}
  - {table: reps, viewer: leadership, all: true}
  - {table: deals, viewer: rep, where: "rep_id = :viewer.id"}
  - {table: reps, viewer: rep, where: "rep_id = :viewer.id"}

tables:
  - name: deals
    definition: A row for each sales opportunity.
    source: &this The sales catalog
    synonyms: [opportunities]
    columns:
      - {name: deal_value, unit: usd, synonyms: [amount, revenue, value], definition: What the deal is worth if it is won., source: *this}
      - {name: close_date, definition: "The day on which the deal closed, or is expected to.", source: *this}
      - {name: loss_reason, definition: "Why the deal was lost, where that was recorded.", source: *this}
  - name: reps
    definition: A row for each sales representative.
    source: *this
    columns:
      - {name: quota_q1_2026, unit: usd, synonyms: [quota, target], definition: The revenue that the rep is to win in the quarter., source: *this}

definitions:
  - term: at risk
    text: A rep is at risk if quota attainment is below 70%.
    source: *this
  - term: open
    synonyms: [open deal]
    text: A deal is open until it is Closed Won or Closed Lost.
    source: *this

synonyms:
  - [quota, target, goal, plan]
  - [against quota, against target, against plan, against goal, against its quota, against their quota, against her quota, against his quota,
     against my quota, against our quota, against the quota, vs quota, versus quota, vs target, versus target, to quota, to target, to plan, to goal,
     toward quota, towards quota, toward target, towards target, compare to quota, compared to quota, compared with quota, relative to quota]
  - [won, win, closed won, booked, book, sold, sell]
  - [lost, lose, closed lost, loss, fall through, fell through]
  - [miss, missing]
  - [value, worth, amount, size]

entities:
  - name: rep
    synonyms: [sales rep, representative, salesperson, salespeople, seller, account executive, owner, owns, who]
    table: reps
    key: rep_id
    label: rep_name
    size: attainment
  - name: segment
    table: reps
    key: segment
    aliases:
      Mid-Market: [midmarket]
      SMB: [small business]
  - {name: region, synonyms: [territory], table: deals, key: region}
  - {name: manager, synonyms: [manages, team, boss], table: reps, key: manager}
  - {name: deal, synonyms: [opportunity, opp, account], table: deals, key: deal_id, label: account_name, size: deal_value}
  - name: stage
    synonyms: [status]
    table: deals
    key: stage
  - {name: product, synonyms: [product line], table: deals, key: product_line}

datasets:
  # A row for each rep, so that joining deals does not count a quota twice.
  - name: quotas
    sql: |
      SELECT r.rep_id, r.rep_name, r.segment, r.region, r.manager, r.quota_q1_2026 AS quota, coalesce(w.won, 0) AS won
      FROM reps r
      LEFT JOIN (
        SELECT rep_id, sum(deal_value) AS won
        FROM deals
        WHERE stage = 'Closed Won' AND close_date >= '2026-01-01' AND close_date < '2026-04-01'
        GROUP BY rep_id
      ) w ON w.rep_id = r.rep_id
    dimensions: [rep, segment, region, manager]
    period: 2026-Q1
    words: [current, currently, right now, now, today, so far, to date, company, business, sales team, quarter]
  - name: deals
    sql: &deals |
      SELECT d.deal_id, d.account_name, d.segment, d.region, d.rep_id, r.rep_name, r.manager, d.stage, d.product_line, d.deal_value, d.close_date
      FROM deals d
      LEFT JOIN reps r ON r.rep_id = d.rep_id
    dimensions: &dimensions [rep, segment, region, manager, deal, stage, product]
    date: close_date
    filters: &filters
      - {name: open, synonyms: [active, outstanding, pipeline, in play, in progress, still open], sql: "stage NOT IN ('Closed Won', 'Closed Lost')"}
      - {name: won, synonyms: [closed], sql: "stage = 'Closed Won'"}
      - {name: lost, sql: "stage = 'Closed Lost'"}
      - {name: decided, synonyms: [won or lost], sql: "stage IN ('Closed Won', 'Closed Lost')"}
    words: &words [today, current, currently, right now, so far, company, business, sitting, dollar, generate, generated, bring in, brought in, make, made]
  # The pipeline is known only as it stands now, so it has no date to make a trend of.
  - {name: pipeline, sql: *deals, dimensions: *dimensions, filters: *filters, words: *words}

measures:
  - name: attainment
    label: quota attainment
    synonyms: [attainment rate, against quota, percent against quota, percent of quota, percent of quota attained, percent of quota achieved,
               percent of quota reached, percent of quota hit, percent of quota met,
               tracking, track, tracking on quota, pacing, progress, quota progress, doing, performing, performance,
               quota performance, doing on quota, performer, how close]
    from: quotas
    sql: sum(won) * 1e0 / nullif(sum(quota), 0)
    unit: fraction
    parts: [won_to_date, quota]
    better: higher
    definition: Revenue won in the quarter, as a share of the quarter's quota.
    source: *this
    assumptions:
      - &counted Only Closed Won deals that closed in the quarter count toward quota; open pipeline does not.
    bands:
      - name: at_risk
        synonyms: [at risk of missing quota, at risk of missing their quota, at risk of missing target, in danger of missing quota, behind, behind on quota,
                   falling behind, struggling, underperforming, off track, in trouble]
        by: rep
        below: 0.7
        assumption: At risk means that quota attainment is below 70%.
      - name: on_track
        synonyms: [on track against quota, not at risk]
        by: rep
        at_least: 0.7
        assumption: On track means that quota attainment is at least 70%.
      - name: at_quota
        synonyms: [hit quota, hit their quota, met quota, met their quota, made quota, reached quota]
        by: rep
        at_least: 1
      - {name: above_quota, synonyms: [over quota], by: rep, above: 1}
      - {name: below_quota, synonyms: [under quota], by: rep, below: 1}
  - name: quota
    from: quotas
    sql: sum(quota)
    unit: usd
    definition: The revenue to be won in the quarter.
    source: *this
  - name: quota_gap
    label: quota gap
    synonyms: [gap, gap to quota, shortfall, quota shortfall, remaining quota, quota left]
    from: quotas
    sql: sum(quota) - sum(won)
    unit: usd
    better: lower
    definition: The quarter's quota, less the revenue won in it.
    source: *this
    assumptions: [*counted]
  - name: reps
    label: number of reps
    synonyms: [headcount]
    from: quotas
    sql: count(*)
    unit: count
  - name: open_pipeline
    synonyms: [pipeline, pipeline value, open deal value, sales pipeline, pipe]
    from: pipeline
    only: [open]
    sql: sum(deal_value)
    unit: usd
    better: higher
    definition: The full value of the deals that are not yet Closed Won or Closed Lost.
    source: *this
  - name: won_revenue
    synonyms: [won, revenue, bookings, sales, won deal value, closed revenue, how much closed, how much close]
    from: deals
    only: [won]
    sql: sum(deal_value)
    unit: usd
    better: higher
    definition: The value of the deals that are Closed Won.
    source: *this
  - name: won_to_date
    label: revenue counted toward quota
    from: quotas
    sql: sum(won)
    unit: usd
    assumptions: [*counted]
  - name: lost_value
    label: value of lost deals
    synonyms: [lost, lost revenue]
    from: deals
    only: [lost]
    sql: sum(deal_value)
    unit: usd
    better: lower
    definition: The value of the deals that are Closed Lost.
    source: *this
  - name: deals
    label: number of deals
    from: deals
    sql: count(*)
    unit: count
  - name: deal_value
    synonyms: [value]
    from: deals
    sql: sum(deal_value)
    unit: usd
  - name: average_deal_size
    synonyms: [average deal, average value]
    from: deals
    sql: sum(deal_value) * 1e0 / nullif(count(deal_value), 0)
    unit: usd
  - name: win_rate
    synonyms: [close rate, win ratio]
    from: deals
    only: [decided]
    sql: sum(CASE WHEN stage = 'Closed Won' THEN 1 ELSE 0 END) * 1e0 / nullif(count(*), 0)
    unit: fraction
    better: higher
    definition: Deals won, as a share of the deals that were won or lost.
    source: *this
  - name: loss_reason
    label: recorded loss reason
    synonyms: [why lost, why lost deal, reason lost deal, reason for losing, why losing, cause of loss, caused loss, caused us to lose]
    sql: SELECT loss_reason FROM deals WHERE deal_id = :deal AND stage = 'Closed Lost'
    unit: text
    params: [{name: deal, type: deal}]
  - name: close_date
    synonyms: [deal close date, closing date, expected close date, when close, when closed, when expected to close]
    sql: SELECT close_date FROM deals WHERE deal_id = :deal
    unit: text
    params: [{name: deal, type: deal}]
