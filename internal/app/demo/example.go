package demo

type card struct {
	key, title, status, assignee, parent, description string
	labels, deps                                      []string
	priority, dueInDays                               int
}

var example = []card{
	{key: "schema", title: "Design the recipe data model", status: "Done", assignee: coder, labels: []string{"backend"}},
	{key: "brand", title: "Choose the name and the icon", status: "Done", assignee: "designer", labels: []string{"design"}},
	{
		key: "lists", title: "Shopping lists", status: "In progress", assignee: "product lead", labels: []string{"feature"}, dueInDays: 9,
		description: "Turn a week of recipes into **one list**.\n\n- Add up the same ingredient across recipes\n" +
			"- Group by aisle\n- Work offline in the shop",
	},
	{key: "merge", title: "Add up quantities across recipes", status: "Done", assignee: coder, parent: "lists"},
	{key: "share", title: "Share a list with the household", status: "To do", assignee: coder, parent: "lists", labels: []string{"backend"}},
	{
		key: "import", title: "Import a recipe from a web page", status: "To do", assignee: coder, labels: []string{"backend"},
		deps: []string{"schema"}, priority: 2,
		description: "Paste a link, get a recipe.\n\n| Source | Read from |\n|---|---|\n| most sites | `schema.org/Recipe` |\n" +
			"| the rest | the page's text |",
	},
	{
		key: "search", title: "Search by what is in the fridge", status: "To do", assignee: coder, labels: []string{"feature", "backend"},
		deps: []string{"schema"}, priority: 3, dueInDays: 4,
		description: "Given some ingredients, rank recipes by how little is missing.",
	},
	{key: "help", title: "Write the help pages", status: "To do", assignee: writer, labels: []string{"docs"}},
	{key: "onboarding", title: "First-run screens", status: "Review", assignee: "designer", labels: []string{"design"}, deps: []string{"brand"}},
	{key: "timer", title: "Timer stops when the screen locks", status: "To do", labels: []string{"bug"}, priority: 5, dueInDays: 2},
	{
		key: "beta", title: "Send the beta to 50 testers", status: "To do", assignee: "product lead", labels: []string{"launch"},
		deps: []string{"import", "search"}, dueInDays: 14,
	},
	{key: "store", title: "Write the store listing", status: "Backlog", assignee: writer, labels: []string{"launch", "docs"}, deps: []string{"beta"}},
	{key: "units", title: "Switch between cups and grams", status: "Backlog", labels: []string{"feature"}},
	{key: "voice", title: "Read the steps aloud", status: "Backlog", labels: []string{"feature"}},
}
