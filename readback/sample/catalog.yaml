version: 1
description: A fictional sales pipeline of three tenants.
as_of: 2026-03-15

tables:
  - name: deals
    definition: A row for each sales opportunity.
    source: &guide The sample's sales guide
    synonyms: [opportunities]
    columns:
      - {name: amount_usd, synonyms: [value, revenue], definition: "What the deal is worth, after its discount.", source: *guide}
      - {name: discount_pct, definition: The discount on the list price., source: *guide}
      - {name: seats, unit: count, definition: The licences in the deal., source: *guide}
      - {name: close_date, definition: "The day on which the deal closed, or is expected to.", source: *guide}
      - {name: loss_reason, definition: "Why the deal was lost, where that was recorded.", source: *guide}
  - name: reps
    definition: A row for each sales representative.
    source: *guide
    columns:
      - {name: quota_usd, synonyms: [target], definition: The revenue that the rep is to win in the current quarter., source: *guide}

definitions:
  - {term: at risk, text: A rep is at risk if quota attainment is below 70%., source: *guide}
  - {term: open, synonyms: [open deal], text: A deal is open until it is Closed Won or Closed Lost., source: *guide}

synonyms:
  - [quota, target]
  - [against quota, against target, vs quota, to quota]
  - [won, win, closed won, booked, sold, sell]
  - [lost, lose, closed lost, loss]
  - [value, worth, amount, size]

entities:
  - {name: rep, synonyms: [sales rep, salesperson, owner, owns, who], table: reps, key: rep_id, label: rep_name, size: attainment}
  - {name: segment, table: reps, key: segment}
  - {name: region, table: reps, key: region}
  - {name: manager, synonyms: [manages], table: reps, key: manager}
  - {name: tenant, table: reps, key: tenant}
  - {name: deal, synonyms: [opportunity], table: deals, key: deal_id, label: account_name, size: deal_value}
  - {name: stage, table: deals, key: stage}
  - {name: product, synonyms: [product line], table: deals, key: product_line}

datasets:
  # A row for each rep, so that joining deals does not count a quota twice.
  - name: quotas
    sql: |
      SELECT r.rep_id, r.rep_name, r.segment, r.region, r.manager, r.tenant, r.quota_usd, coalesce(w.won_usd, 0) AS won_usd
      FROM reps r
      LEFT JOIN (
        SELECT rep_id, sum(amount_usd) AS won_usd
        FROM deals
        WHERE stage = 'Closed Won' AND close_date >= '2026-01-01' AND close_date < '2026-04-01'
        GROUP BY rep_id
      ) w ON w.rep_id = r.rep_id
    dimensions: [rep, segment, region, manager, tenant]
    period: 2026-Q1
    words: [current, currently, so far, now, today]
  - name: deals
    sql: &deals |
      SELECT d.deal_id, d.account_name, d.segment, d.region, d.tenant, d.rep_id, r.rep_name, r.manager,
             d.stage, d.product_line, d.amount_usd, d.discount_pct, d.close_date
      FROM deals d
      LEFT JOIN reps r ON r.rep_id = d.rep_id
    dimensions: &dimensions [rep, segment, region, manager, tenant, deal, stage, product]
    date: close_date
    filters: &filters
      - {name: open, synonyms: [pipeline], sql: "stage NOT IN ('Closed Won', 'Closed Lost')"}
      - {name: won, synonyms: [closed], sql: "stage = 'Closed Won'"}
      - {name: lost, sql: "stage = 'Closed Lost'"}
      - {name: decided, sql: "stage IN ('Closed Won', 'Closed Lost')"}
    words: &words [current, currently, so far, now, today]
  # The pipeline is known only as it stands now, so it has no date to make a trend of.
  - {name: pipeline, sql: *deals, dimensions: *dimensions, filters: *filters, words: *words}

measures:
  - name: attainment
    label: quota attainment
    synonyms: [against quota, percent of quota, tracking]
    from: quotas
    sql: sum(won_usd) * 1e0 / nullif(sum(quota_usd), 0)
    unit: fraction
    better: higher
    definition: Revenue won in the quarter, as a share of the quarter's quota.
    source: *guide
    assumptions: [Only Closed Won deals count toward quota; open pipeline does not.]
    bands:
      - {name: at_risk, by: rep, below: 0.7, assumption: At risk means that quota attainment is below 70%.}
      - {name: at_quota, synonyms: [hit quota, hit their quota, met quota, made quota, reached quota], by: rep, at_least: 1}
  - {name: quota, from: quotas, sql: sum(quota_usd), unit: usd}
  - {name: reps, label: number of reps, from: quotas, sql: count(*), unit: count}
  - name: open_pipeline
    synonyms: [pipeline, pipeline value, open deal value]
    from: pipeline
    only: [open]
    sql: sum(amount_usd)
    unit: usd
    better: higher
    definition: The full value of the deals that are not yet Closed Won or Closed Lost.
    source: *guide
  - name: won_revenue
    synonyms: [won, revenue, bookings, sales, how much closed, how much close]
    from: deals
    only: [won]
    sql: sum(amount_usd)
    unit: usd
    better: higher
    definition: The value of the deals that are Closed Won.
    source: *guide
  - {name: deals, label: number of deals, from: deals, sql: count(*), unit: count}
  - {name: deal_value, synonyms: [value], from: deals, sql: sum(amount_usd), unit: usd}
  - {name: average_deal_size, synonyms: [average deal], from: deals, sql: avg(amount_usd), unit: usd}
  - {name: average_discount, from: deals, sql: avg(discount_pct), unit: percent, better: lower}
  - name: win_rate
    from: deals
    only: [decided]
    sql: sum(CASE WHEN stage = 'Closed Won' THEN 1 ELSE 0 END) * 1e0 / nullif(count(*), 0)
    unit: fraction
    better: higher
    definition: Deals won, as a share of the deals that were won or lost.
    source: *guide
  - name: loss_reason
    label: recorded loss reason
    synonyms: [why lost]
    sql: SELECT loss_reason FROM deals WHERE deal_id = :deal AND stage = 'Closed Lost'
    unit: text
    params: [{name: deal, type: deal}]
