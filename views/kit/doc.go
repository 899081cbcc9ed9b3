// Package kit holds what the views of every area share: the layout, forms, icons, links and words. It imports
// no area. A view takes the reader from auth.From, except for cards and frames, which all readers share.
package kit
