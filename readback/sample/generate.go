package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/readbackgo/readback-go/readback/internal/scratch"
)

const dealCount = 720

type segment struct {
	name               string
	minSeats, maxSeats int
	quota              int
}

var (
	enterprise = segment{"Enterprise", 150, 520, 1_300_000}
	midMarket  = segment{"Mid-Market", 40, 190, 450_000}
	smb        = segment{"SMB", 8, 50, 110_000}
)

type rep struct {
	name, tenant, region, manager string
	segment                       segment
}

var reps = []rep{
	{"Priya Nair", "alder", "West", "Ingrid Solberg", enterprise},
	{"Priya Raman", "alder", "East", "Ingrid Solberg", midMarket},
	{"Mateo Quintero", "alder", "North", "Ingrid Solberg", smb},
	{"Hana Kobayashi", "alder", "South", "Ingrid Solberg", enterprise},
	{"Tom Okafor", "birch", "East", "Rafael Duarte", enterprise},
	{"Tom Lindqvist", "birch", "North", "Rafael Duarte", midMarket},
	{"Leila Haddad", "birch", "West", "Rafael Duarte", smb},
	{"Owen Pritchard", "birch", "South", "Rafael Duarte", midMarket},
	{"Zofia Wrona", "cedar", "North", "Nadia Belkacem", enterprise},
	{"Kwame Asante", "cedar", "West", "Nadia Belkacem", midMarket},
	{"Elodie Marchand", "cedar", "South", "Nadia Belkacem", smb},
	{"Dev Malhotra", "cedar", "East", "Nadia Belkacem", smb},
}

type product struct {
	name      string
	seatPrice int
}

var (
	products      = []product{{"Platform", 620}, {"Platform", 620}, {"Analytics", 410}, {"Security", 480}, {"Support", 190}}
	accountNames  = strings.Fields("Ashgrove Bellwater Copperline Dunmarsh Elmstead Foxhollow Greywick Harrowgate Ivorne Kestrelby Larkmoor Mossbank")
	accountTrades = strings.Fields("Freight Foods Health Labs Energy Textiles")
	contacts      = strings.Fields("ana ben carla dmitri efua farid greta hiro")
	openStages    = []string{"Discovery", "Proposal", "Negotiation"}
	lossReasons   = []any{"Price", "Price", "Competitor", "No budget", "No decision", "Missing feature", nil, nil}
	discounts     = []int{0, 0, 5, 10, 10, 15, 20}
)

// dice draws straight from PCG, whose output is fixed for a seed.
type dice struct{ *rand.PCG }

// between returns a number from low to high, both included.
func (d dice) between(low, high int) int { return low + int(d.Uint64()%uint64(high-low+1)) }

func pick[T any](d dice, from []T) T { return from[d.between(0, len(from)-1)] }

// day counts from the first day on which a deal can close.
func day(n int) string { return time.Date(2025, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

func generate() []table {
	d := dice{rand.NewPCG(2026, 3)}
	return []table{repsTable(d), dealsTable(d)}
}

func repID(index int) string { return fmt.Sprintf("REP-%02d", index+1) }

func repsTable(d dice) table {
	t := table{name: "reps", columns: columns("rep_id rep_name email tenant region segment manager quota_usd:INTEGER hire_date")}
	for i, r := range reps {
		email := strings.ToLower(strings.ReplaceAll(r.name, " ", ".")) + "@" + r.tenant + ".example"
		quota := r.segment.quota / 100 * d.between(85, 115) / 5000 * 5000
		t.rows = append(t.rows, []any{repID(i), r.name, email, r.tenant, r.region, r.segment.name, r.manager, quota, day(-d.between(200, 2000))})
	}
	return t
}

func dealsTable(d dice) table {
	t := table{name: "deals", columns: columns(`deal_id tenant rep_id account_name contact_email segment region product_line
		stage amount_usd:INTEGER discount_pct:INTEGER seats:INTEGER created_date close_date loss_reason`)}
	for i := range dealCount {
		owner := d.between(0, len(reps)-1)
		r, p := reps[owner], pick(d, products)
		name, trade := pick(d, accountNames), pick(d, accountTrades)
		contact := strings.ToLower(pick(d, contacts) + "@" + name + "-" + trade + ".example")
		seats, discount := d.between(r.segment.minSeats, r.segment.maxSeats), pick(d, discounts)
		amount := seats * p.seatPrice * (100 - discount) / 100 / 50 * 50
		stage, created, closes, lossReason := outcome(d)
		t.rows = append(t.rows, []any{
			fmt.Sprintf("D-%04d", i+1), r.tenant, repID(owner), name + " " + trade, contact, r.segment.name, r.region, p.name,
			stage, amount, discount, seats, day(created), day(closes), lossReason,
		})
	}
	return t
}

func outcome(d dice) (stage string, created, closes int, lossReason any) {
	const today = 438 // day(today) is AsOf
	roll := d.between(1, 100)
	if roll <= 15 {
		return pick(d, openStages), today - d.between(1, 90), today + d.between(1, 105), nil
	}
	closes = d.between(0, today)
	created = closes - d.between(14, 150)
	if roll <= 70 {
		return "Closed Won", created, closes, nil
	}
	return "Closed Lost", created, closes, pick(d, lossReasons)
}

// columns reads "name name:TYPE ...", where the default type is TEXT.
func columns(list string) []scratch.Column {
	var out []scratch.Column
	for field := range strings.FieldsSeq(list) {
		name, typ, typed := strings.Cut(field, ":")
		if !typed {
			typ = "TEXT"
		}
		out = append(out, scratch.Column{Name: name, Type: typ})
	}
	return out
}
