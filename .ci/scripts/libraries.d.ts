// The vendored libraries, which pages load as globals. They come without types.
declare const htmx: any;
declare const Sortable: any;
