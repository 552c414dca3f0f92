package money

import (
	"slices"
	"strings"

	"github.com/readbackgo/readback-go/units"
)

// The words of column names.
var (
	currencyWords = strings.Fields("currency ccy curr währung waehrung devise moneda moeda valuta waluta")
	// codeWords may stand beside one of those: currency_iso_code.
	codeWords = strings.Fields("code cd iso iso3")
	// rowWords say that a currency is that of the whole row: invoice_currency.
	rowWords = strings.Fields("local original transaction txn billing invoice order payment account deal")

	amountWords = strings.Fields(`amount amounts amt revenue revenues price prices cost costs balance fee fees sales spend spent mrr arr
		salary wage profit income expense expenses refund refunds subtotal payable receivable gmv budget bookings cents minor
		umsatz betrag preis montant prix importe precio ingresos receita importo ricavi bedrag omzet kwota`)
	// vagueWords name an amount only with no other word: total_paid, but not total_orders.
	vagueWords = strings.Fields(`total sum avg average min max value net gross paid unpaid due overdue owed outstanding billed invoiced
		collected charged refunded tax vat local original grand line order invoice deal`)
	// otherWords make it another thing, or an amount in another currency.
	otherWords = strings.Fields(`rate pct percent share ratio count num number n growth rank index days months margin multiplier factor
		center type status tier band rep reps base home converted reporting functional normalized`)

	exchangeWords = strings.Fields("fx exchange forex xrate exchangerate fxrate currency currencies")
	rateWords     = strings.Fields("rate rates to per from in unit units local conversion factor avg average spot closing mid")
	scaleWords    = strings.Fields("minor subunit subunits divisor exponent decimals")
)

func wordsOf(name string) []string { return strings.Split(units.Normalize(name), "_") }

func anyOf(words, among []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(among, w) })
}

func without(words []string, lists ...[]string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool {
		return slices.ContainsFunc(lists, func(list []string) bool { return slices.Contains(list, w) })
	})
}

// codeOf returns a currency's code in lower case, or "" if the text is none.
func codeOf(text string) string {
	unit, _ := local.In(text)
	return unit.CurrencyCode()
}

// codesThatAreWords are read as words in a name.
var codesThatAreWords = strings.Fields("all top try cup mad pen bob sos gel mop bam rub yer rol bad std mtd ang")

func codesIn(words []string) []string {
	return slices.DeleteFunc(without(words, codesThatAreWords), func(w string) bool { return codeOf(w) == "" })
}

// namesAmount reports whether a column's name says that it holds money, and not in which currency.
func namesAmount(name string) bool {
	words := wordsOf(name)
	if anyOf(words, otherWords) || anyOf(words, currencyWords) || len(codesIn(words)) > 0 {
		return false
	}
	onlyVague := len(without(words, vagueWords)) == 0 && !slices.Contains([]string{"line", "order", "invoice", "deal"}, words[len(words)-1])
	return anyOf(words, amountWords) || onlyVague
}

// namesCurrency returns what a column of currency codes says that they are of:
// "fee" for fee_currency, and nothing for the whole row's.
func namesCurrency(name string) (of []string, ok bool) {
	words := wordsOf(name)
	return without(words, currencyWords, codeWords, rowWords), anyOf(words, currencyWords)
}

// currencyAmong returns the one of the names that gives an amount's currency, or -1.
func currencyAmong(amount string, names []string) int {
	var general []int
	for i, name := range names {
		switch of, ok := namesCurrency(name); {
		case !ok:
		case len(of) == 0:
			general = append(general, i)
		case len(without(of, wordsOf(amount))) == 0:
			return i
		}
	}
	if len(general) != 1 {
		return -1
	}
	return general[0]
}
