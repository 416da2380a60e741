package logreport

import "html/template"

type figure struct {
	Title, Caption string
	Image          template.URL
}

func (r *Report) figures() ([]figure, error) { return nil, nil }
