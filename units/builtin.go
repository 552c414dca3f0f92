package units

var (
	count    = base{"count", Counted}
	fraction = base{"fraction", Share}
	points   = base{"fraction_points", ShareDifference}
	ratio    = base{"ratio", Multiple}
	seconds  = base{"seconds", Duration}
	months   = base{"months", Duration}
	meters   = base{"meters", Length}
	grams    = base{"grams", Mass}
	octets   = base{"bytes", Data}
	area     = base{"m2", Area}
	energy   = base{"wh", Energy}

	// Basis points state both levels ("a fee of 25 bps") and changes ("up 25
	// bps"), so they have a base of their own that converts to either.
	basis = base{"fraction_basis", ShareDifference}
)

// The units of pure numbers.
var (
	Count       = count.times(one)
	Fraction    = fraction.times(one)
	Percent     = fraction.times(Decimal(1, -2))
	PerMille    = fraction.times(Decimal(1, -3))
	Points      = points.times(Decimal(1, -2)) // percentage points
	BasisPoints = basis.times(Decimal(1, -4))  // converts to Percent and to Points
	Ratio       = ratio.times(one)             // a multiple: 3.5x
)

const secondsPerDay = 86400

// builtIn lists each unit's names, of which String gives the first.
var builtIn = []struct {
	base   base
	factor Value
	names  string
}{
	{base{}, one, "unknown"},
	{anyMoney, one, "money"},
	{anyMoney, Decimal(1, -2), "money_cents cents"},
	{localMoney, one, "local"},
	{localMinor, Decimal(1, -2), "local_minor"},
	{localCents, Decimal(1, -2), "local_cents"},
	{count, one, "count counts"},
	{fraction, one, "fraction share"},
	{fraction, Decimal(1, -2), "percent pct percentage %"},
	{fraction, Decimal(1, -3), "per_mille permille"},
	{fraction, Decimal(1, -6), "ppm"},
	{points, one, "fraction_points"},
	{points, Decimal(1, -2), "points point pp percentage_points percentage_point"},
	{basis, one, "fraction_basis"},
	{basis, Decimal(1, -4), "bps bp basis_points basis_point"},
	{ratio, one, "ratio multiple"},

	{seconds, Decimal(1, -9), "nanoseconds nanosecond ns"},
	{seconds, Decimal(1, -6), "microseconds microsecond us µs"},
	{seconds, Decimal(1, -3), "milliseconds millisecond ms"},
	{seconds, one, "seconds second sec secs s"},
	{seconds, Int(60), "minutes minute min mins"},
	{seconds, Int(3600), "hours hour hr hrs h"},
	{seconds, Int(secondsPerDay), "days day"},
	{seconds, Int(7 * secondsPerDay), "weeks week"},
	{months, one, "months month"},
	{months, Int(3), "quarters quarter"},
	{months, Int(12), "years year"},
	{months, Int(120), "decades decade"},
	{months, Int(1200), "centuries century"},

	{meters, Decimal(1, -3), "mm millimeters millimeter millimetres millimetre"},
	{meters, Decimal(1, -2), "cm centimeters centimeter centimetres centimetre"},
	{meters, one, "meters meter metres metre m"},
	{meters, Int(1000), "km kilometers kilometer kilometres kilometre"},
	{meters, Decimal(254, -4), "inches inch in"},
	{meters, Decimal(3048, -4), "feet foot ft"},
	{meters, Decimal(9144, -4), "yards yard yd"},
	{meters, Decimal(1609344, -3), "miles mile mi"},
	{meters, Int(1852), "nautical_miles nautical_mile nmi"},

	{area, one, "m2 sqm square_meters square_metres"},
	{area, Int(1e4), "hectares hectare"},
	{area, Int(1e6), "km2"},
	{area, Decimal(9290304, -8), "sqft ft2 square_feet"},
	{area, Decimal(40468564224, -7), "acres acre"},

	{energy, one, "wh"},
	{energy, Int(1e3), "kwh"},
	{energy, Int(1e6), "mwh"},
	{energy, Int(1e9), "gwh"},
	{energy, Int(1e12), "twh"},

	{base{"celsius", Temperature}, one, "celsius"},
	{base{"fahrenheit", Temperature}, one, "fahrenheit"},

	{grams, Decimal(1, -3), "mg milligrams milligram"},
	{grams, one, "grams gram g"},
	{grams, Int(1000), "kg kilograms kilogram"},
	{grams, Int(1e6), "tonnes tonne t"},
	{grams, Decimal(28349523125, -9), "oz ounces ounce"},
	{grams, Decimal(45359237, -5), "lb lbs pounds pound"},

	{octets, Decimal(125, -3), "bits bit"},
	{octets, one, "bytes byte"},
	{octets, Int(1e3), "kb kilobytes kilobyte"},
	{octets, Int(1e6), "mb megabytes megabyte"},
	{octets, Int(1e9), "gb gigabytes gigabyte"},
	{octets, Int(1e12), "tb terabytes terabyte"},
	{octets, Int(1e15), "pb petabytes petabyte"},
	{octets, Int(1 << 10), "kib kibibytes"},
	{octets, Int(1 << 20), "mib mebibytes"},
	{octets, Int(1 << 30), "gib gibibytes"},
	{octets, Int(1 << 40), "tib tebibytes"},
	{octets, Int(1 << 50), "pib pebibytes"},
}

// scaleSuffixes may follow any unit's name, as in usd_millions.
var scaleSuffixes = []struct {
	suffix    string
	power     int
	onlyMoney bool // String uses it for money alone
}{
	{"_micros", -6, true}, {"_mills", -3, true}, {"_cents", -2, true},
	{"_thousands", 3, false}, {"_lakhs", 5, true}, {"_millions", 6, false},
	{"_crores", 7, true}, {"_billions", 9, false}, {"_trillions", 12, false},
}

// calendarConventions holds what a query means by dividing days by 365, or by
// multiplying years by it. No other conversion joins days and months.
var calendarConventions = map[term]term{
	{seconds, scaleOf(Int(365 * secondsPerDay))}:         {months, scaleOf(Int(12))},
	{seconds, scaleOf(Decimal(36525*secondsPerDay, -2))}: {months, scaleOf(Int(12))},
	{months, scaleOf(over(Int(12), Int(365)))}:           {seconds, scaleOf(Int(secondsPerDay))},
}
