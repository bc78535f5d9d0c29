package content
import ("os";"strings";"strconv")
var off=os.Getenv("OFF")
func on(s string) bool {return !strings.Contains(off,s)}
func par(s string, d float32) float32 { if v,err:=strconv.ParseFloat(os.Getenv(s),32);err==nil {return float32(v)}; return d}
var Trace []byte
func (v *verdicts) tr(c byte) { if c=='.' {Trace=[]byte(strings.Repeat(" ",len(v.main)))}; for i,m:=range v.main { if m && Trace[i]==' ' {Trace[i]=c} } }
