package wire

// Calendar says on which days a plan's people work. Agents work on all of them.
type Calendar struct {
	TimeZone    string   `json:"time_zone" required:"false" doc:"An IANA name, such as Europe/Berlin; UTC by default."`
	WorkingDays []string `json:"working_days" required:"false" doc:"Of mon, tue, wed, thu, fri, sat and sun; mon to fri by default."`
	Holidays    []string `json:"holidays" required:"false" doc:"Dates on which nobody works."`
}
